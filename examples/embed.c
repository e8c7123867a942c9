// An embedder of libwavecc. Like a driver, it has a binary format of its own, and builds that in the callback.
//
//   embed GPU IN.spv OUT.bin
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wavecc/wavecc.h>

enum { kUserSgprs = 16 };

// All that this driver needs at dispatch time, and then the code.
struct Binary {
  uint32_t codeBytes;
  uint32_t rsrc[3];
  uint32_t waveSize;
  uint32_t workgroupSize[3];
  uint32_t scratchBytesPerWave;
  uint32_t userSgprCount;
  struct {
    uint8_t kind;
    uint8_t part;  // 1 for the high half of an address.
    uint16_t index;
  } userSgprs[kUserSgprs];
  unsigned char code[];
};

static void printDiagnostic(void* user, const wavecc_diagnostic* diagnostic) {
  (void)user;
  const wavecc_location* place = diagnostic->location;
  if (place->file) fprintf(stderr, "%s:%" PRIu32 ": ", place->file, place->line);
  if (place->word_offset) fprintf(stderr, "word %" PRIu32 ": ", place->word_offset);
  fprintf(stderr, "%s: %s\n", diagnostic->level == WAVECC_LEVEL_ERROR ? "error" : "warning", diagnostic->message);
}

static void noteUserSgprs(struct Binary* binary, const wavecc_argument* argument) {
  for (uint32_t part = 0; part < argument->register_count; ++part) {
    const uint32_t sgpr = argument->first_register + part;
    binary->userSgprs[sgpr].kind = (uint8_t)argument->kind;
    binary->userSgprs[sgpr].part = (uint8_t)part;
    binary->userSgprs[sgpr].index = (uint16_t)argument->index;
  }
}

// `executable` is gone once this returns, so it copies what it needs.
static wavecc_status buildBinary(void* user, const wavecc_executable* executable) {
  const wavecc_registers* registers = executable->registers;
  if (registers->user_sgprs > kUserSgprs) return WAVECC_UNSUPPORTED;
  struct Binary* binary = calloc(1, sizeof *binary + executable->code_bytes);
  if (!binary) return WAVECC_OUT_OF_MEMORY;

  binary->codeBytes = executable->code_bytes;
  binary->rsrc[0] = registers->rsrc1;
  binary->rsrc[1] = registers->rsrc2;
  binary->rsrc[2] = registers->rsrc3;
  binary->waveSize = executable->wave_size;
  memcpy(binary->workgroupSize, executable->workgroup_size, sizeof binary->workgroupSize);
  binary->scratchBytesPerWave = registers->scratch_bytes_per_wave;
  binary->userSgprCount = registers->user_sgprs;
  for (uint32_t i = 0; i < executable->argument_count; ++i)
    if (executable->arguments[i]->file == WAVECC_USER_SGPR) noteUserSgprs(binary, executable->arguments[i]);
  memcpy(binary->code, executable->code, executable->code_bytes);

  for (uint32_t i = 0; i < executable->statistic_count; ++i)
    printf("%s: %" PRIu64 "\n", executable->statistics[i]->name, executable->statistics[i]->value);
  *(struct Binary**)user = binary;
  return WAVECC_OK;
}

// Gives null if it fails.
static struct Binary* compile(const char* chip, const void* spirv, size_t bytes) {
  const wavecc_module module = {.size = sizeof module, .data = spirv, .bytes = bytes};
  const wavecc_stage stage = {.size = sizeof stage, .module = &module};
  const wavecc_stage* const stages[] = {&stage};
  const wavecc_pipeline pipeline = {.size = sizeof pipeline,
                                    .chip = chip,
                                    .stages = stages,
                                    .stage_count = 1,
                                    .outputs = WAVECC_OUTPUT_STATISTICS,
                                    .address_window = UINT64_C(0xffff800000000000)};
  struct Binary* binary = NULL;
  const wavecc_callbacks callbacks = {
      .size = sizeof callbacks, .user = (void*)&binary, .diagnostic = printDiagnostic, .executable = buildBinary};

  // A driver would keep one compiler for all of its shaders and threads.
  wavecc_compiler* compiler = NULL;
  wavecc_status status = wavecc_create_compiler(NULL, &compiler);
  if (status == WAVECC_OK) status = wavecc_compile(compiler, &pipeline, &callbacks);
  wavecc_destroy_compiler(compiler);
  if (status != WAVECC_OK) fprintf(stderr, "compiling failed: %s\n", wavecc_status_name(status));
  return binary;
}

static void* readFile(const char* path, size_t* bytes) {
  FILE* file = fopen(path, "rb");
  if (!file) return NULL;
  const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  void* contents = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
  if (contents) *bytes = fread(contents, 1, (size_t)length, file);
  fclose(file);
  return contents;
}

static bool writeFile(const char* path, const struct Binary* binary) {
  FILE* file = fopen(path, "wb");
  if (!file) return false;
  const bool written = fwrite(binary, sizeof *binary + binary->codeBytes, 1, file) == 1;
  return fclose(file) == 0 && written;
}

int main(int argc, char** argv) {
  if (argc != 4) {
    fputs("usage: embed GPU IN.spv OUT.bin\n", stderr);
    return 2;
  }
  size_t bytes = 0;
  void* spirv = readFile(argv[2], &bytes);
  if (!spirv) {
    perror(argv[2]);
    return 1;
  }
  struct Binary* binary = compile(argv[1], spirv, bytes);
  free(spirv);
  if (!binary) return 1;

  const bool written = writeFile(argv[3], binary);
  if (!written) perror(argv[3]);
  free(binary);
  return written ? 0 : 1;
}
