// Makes images. The hardware has its own rule for pitches, so an image that uses the host's memory keeps a copy of it.
#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/device/limits.h"
#include "drivers/opencl/memory/memory.h"
#include "target/image_descriptors.h"

namespace wavecc::opencl {
namespace {

struct Kind {
  cl_mem_object_type type;
  target::ImageType hardwareType;
  uint8_t dimensions;
  bool hasLayers;  // They lie along the next axis.
  Triple limits;
  std::string_view typeName;
};

constexpr size_t kSide = target::kLargestImageSide, kLayers = target::kMostImageLayers;

// clang-format off
constexpr Kind kKinds[] = {
    {CL_MEM_OBJECT_IMAGE1D,        target::ImageType::D1,      1, false, {kSide, 1, 1},             "image1d_t"},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, target::ImageType::D1,      1, false, {kMostBufferTexels, 1, 1}, "image1d_buffer_t"},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY,  target::ImageType::D1Array, 1, true,  {kSide, kLayers, 1},       "image1d_array_t"},
    {CL_MEM_OBJECT_IMAGE2D,        target::ImageType::D2,      2, false, {kSide, kSide, 1},         "image2d_t"},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY,  target::ImageType::D2Array, 2, true,  {kSide, kSide, kLayers},   "image2d_array_t"},
    {CL_MEM_OBJECT_IMAGE3D,        target::ImageType::D3,      3, false, {kSide, kSide, kLayers},   "image3d_t"},
};
// clang-format on

const Kind& kindOf(cl_mem_object_type type, cl_int otherwise = CL_INVALID_VALUE) {
  const Kind* kind = std::ranges::find(kKinds, type, &Kind::type);
  require(kind != std::end(kKinds), otherwise);
  return *kind;
}

Triple sizeOf(const Kind& kind, const cl_image_desc& description, cl_int ifEmpty) {
  const Triple given = {description.image_width, description.image_height, description.image_depth};
  Triple size = {1, 1, 1};
  std::copy_n(given.begin(), kind.dimensions, size.begin());
  if (kind.hasLayers) size[kind.dimensions] = description.image_array_size;
  for (unsigned axis = 0; axis < 3; ++axis) {
    require(size[axis] > 0, ifEmpty);
    require(size[axis] <= kind.limits[axis], CL_INVALID_IMAGE_SIZE);
  }
  return size;
}

Triple bytesOf(const Image& image) { return {image.size[0] * image.texel.bytes(), image.size[1], image.size[2]}; }

Pitches checkedPitches(const Kind& kind, const Image& image, Pitches given, const void* host, cl_int otherwise) {
  if (!kind.hasLayers && kind.dimensions < 3) given.slice = 0;
  require(host || (!given.row && !given.slice), otherwise);
  require(given.row % image.texel.bytes() == 0, otherwise);
  require(given.slice % (given.row ? given.row : bytesOf(image)[0]) == 0, otherwise);
  try {
    return hostPitchesFor(kind.type, bytesOf(image), given);
  } catch (const Failure&) {
    throw Failure{otherwise};
  }
}

void viewBuffer(Memory& memory, Memory& buffer) {
  Image& image = *memory.image;
  require(bytesOf(image)[0] <= buffer.span.bytes.size(), CL_INVALID_IMAGE_SIZE);
  memory.parent = buffer.share();
  memory.span = buffer.span;
  image.pitches = image.hostPitches;
  std::ranges::copy(target::typedBufferDescriptor(memory.context->device.chip, buffer.span.address, image.size[0],
                                                  image.texel.format, image.texel.swizzle),
                    image.argument.descriptor);
}

void allocate(Memory& memory, const Kind& kind, void* host) {
  Image& image = *memory.image;
  target::ImageDescription description = {
      .type = kind.hardwareType, .shape = {.format = image.texel.format}, .swizzle = image.texel.swizzle};
  description.isAlphaFirst = image.texel.swizzle[3] == target::Select::X;
  std::copy_n(image.size.begin(), kind.dimensions, description.shape.size.begin());
  if (kind.hasLayers) description.layerCount = image.size[kind.dimensions];

  const size_t rowPitch = target::levelLayout(description.shape, 0).rowPitch;
  image.pitches = pitchesFor(bytesOf(image), {.row = rowPitch});
  Device& device = memory.context->device;
  memory.span =
      memory.storage.emplace(device.gpu, "image", target::layerPitch(description.shape) * description.layerCount);
  description.address = memory.span.address;
  description.isForKernel = true;
  std::ranges::copy(target::imageDescriptor(device.chip, description), image.argument.descriptor);

  if (memory.flags & CL_MEM_USE_HOST_PTR) memory.hostPointer = host;
  if (host)
    copyBox(boxInHost(host, {}, bytesOf(image), image.hostPitches),
            boxIn(memory.span.bytes, {}, bytesOf(image), image.pitches));
}

// The commands of OpenCL 1.1 have another error for a bad size or pitch.
Ref<Memory> makeImage(Context& context, cl_mem_flags flags, const cl_image_format* format,
                      const cl_image_desc* description, void* host, cl_int ifMisshapen) {
  checkFlags(flags);
  require(format != nullptr, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(description && !description->num_mip_levels && !description->num_samples, CL_INVALID_IMAGE_DESCRIPTOR);
  const Kind& kind = kindOf(description->image_type, CL_INVALID_IMAGE_DESCRIPTOR);
  Image image = {.format = *format, .texel = texelFormatOf(format, kind.type)};
  const cl_mem_flags ownFlags = flagsFor(flags, host);
  image.size = sizeOf(kind, *description, ifMisshapen);
  image.hostPitches =
      checkedPitches(kind, image, {description->image_row_pitch, description->image_slice_pitch}, host, ifMisshapen);
  image.argument = {
      .channel_type = image.texel.hsaType, .channel_order = image.texel.hsaOrder, .width = uint32_t(image.size[0])};

  Memory* buffer = nullptr;
  if (kind.type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    buffer = &Memory::from(description->buffer, CL_INVALID_IMAGE_DESCRIPTOR);
  require(!description->buffer || kind.type != CL_MEM_OBJECT_IMAGE2D, CL_INVALID_OPERATION);
  require(buffer ? !buffer->image && buffer->context.get() == &context : !description->buffer,
          CL_INVALID_IMAGE_DESCRIPTOR);

  const Ref<Memory> memory = Memory::create(context, kind.type, buffer ? flagsWithin(*buffer, flags) : ownFlags);
  memory->image = image;
  if (buffer) {
    viewBuffer(*memory, *buffer);
  } else {
    allocate(*memory, kind, host);
  }
  return memory;
}

Ref<Memory> createImage(Context& context, cl_mem_flags flags, const cl_image_format* format,
                        const cl_image_desc* description, void* host) {
  return makeImage(context, flags, format, description, host, CL_INVALID_IMAGE_DESCRIPTOR);
}

Ref<Memory> createImageWithProperties(Context& context, const cl_mem_properties* list, cl_mem_flags flags,
                                      const cl_image_format* format, const cl_image_desc* description, void* host) {
  const Ref<Memory> memory = createImage(context, flags, format, description, host);
  memory->properties = {list, {}, CL_INVALID_PROPERTY};
  return memory;
}

Ref<Memory> createImage2D(Context& context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                          size_t height, size_t rowPitch, void* host) {
  const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, rowPitch};
  return makeImage(context, flags, format, &description, host, CL_INVALID_IMAGE_SIZE);
}

Ref<Memory> createImage3D(Context& context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                          size_t height, size_t depth, size_t rowPitch, size_t slicePitch, void* host) {
  require(depth > 1, CL_INVALID_IMAGE_SIZE);
  const cl_image_desc description = {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, rowPitch, slicePitch};
  return makeImage(context, flags, format, &description, host, CL_INVALID_IMAGE_SIZE);
}

void getFormats(Context& /*context*/, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                cl_image_format* formats, cl_uint* count) {
  checkFlags(flags & ~CL_MEM_KERNEL_READ_AND_WRITE);
  kindOf(type);
  giveList(flags & CL_MEM_KERNEL_READ_AND_WRITE ? std::vector<cl_image_format>() : supportedFormats(type), room,
           formats, count);
}

Info getImageInfo(Memory& memory, cl_image_info name) {
  require(memory.image.has_value(), CL_INVALID_MEM_OBJECT);
  const Image& image = *memory.image;
  const Kind& kind = kindOf(memory.type);
  switch (name) {
    case CL_IMAGE_FORMAT: return image.format;
    case CL_IMAGE_ELEMENT_SIZE: return image.texel.bytes();
    case CL_IMAGE_ROW_PITCH: return image.hostPitches.row;
    case CL_IMAGE_SLICE_PITCH: return slicePitchOf(memory.type, image.hostPitches);
    case CL_IMAGE_WIDTH: return image.size[0];
    case CL_IMAGE_HEIGHT: return kind.dimensions > 1 ? image.size[1] : 0;
    case CL_IMAGE_DEPTH: return kind.dimensions > 2 ? image.size[2] : 0;
    case CL_IMAGE_ARRAY_SIZE: return kind.hasLayers ? image.size[kind.dimensions] : 0;
    case CL_IMAGE_BUFFER: return handleOrNull(memory.parent);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return cl_uint{0};
    default: throw Failure{CL_INVALID_VALUE};
  }
}

}  // namespace

Pitches hostPitchesFor(cl_mem_object_type type, const Triple& bytes, Pitches given) {
  if (type != CL_MEM_OBJECT_IMAGE1D_ARRAY) return pitchesFor(bytes, given);
  return pitchesFor(bytes, {.row = pitchesFor({bytes[0], 1, 1}, given).slice});
}

size_t slicePitchOf(cl_mem_object_type type, Pitches pitches) {
  const Kind& kind = kindOf(type);
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return pitches.row;
  return kind.hasLayers || kind.dimensions == 3 ? pitches.slice : 0;
}

bool suitsTypeName(cl_mem_object_type type, std::string_view name) {
  const Kind* kind = std::ranges::find(kKinds, name, &Kind::typeName);
  return kind == std::end(kKinds) || kind->type == type;
}

Box imageBox(Queue& queue, Memory& image, const size_t* origin, const size_t* region) {
  require(image.image.has_value(), CL_INVALID_MEM_OBJECT);
  queue.context->own(image);
  Triple at = originAt(origin), size = regionAt(region);
  for (unsigned axis = 0; axis < 3; ++axis) require(sum(at[axis], size[axis]) <= image.image->size[axis]);
  at[0] *= image.image->texel.bytes();
  size[0] *= image.image->texel.bytes();
  return boxIn(image.span.bytes, at, size, image.image->pitches);
}

void addImageEntries(Table& table) {
  table.clCreateImage = Entry<createImage>::call;
  table.clCreateImageWithProperties = Entry<createImageWithProperties>::call;
  table.clCreateImage2D = Entry<createImage2D>::call;
  table.clCreateImage3D = Entry<createImage3D>::call;
  table.clGetSupportedImageFormats = Entry<getFormats>::call;
  table.clGetImageInfo = Entry<getImageInfo>::call;
}

}  // namespace wavecc::opencl
