// The loader calls the driver through one table. Each file fills in the commands that it implements.
#pragma once

#include <CL/cl_icd.h>

namespace wavecc::opencl {

using Table = cl_icd_dispatch;

const Table& dispatchTable();

void addAbsentEntries(Table& table);
void addBufferEntries(Table& table);
void addBufferTransferEntries(Table& table);
void addBuildEntries(Table& table);
void addContextEntries(Table& table);
void addEventEntries(Table& table);
void addImageEntries(Table& table);
void addImageTransferEntries(Table& table);
void addKernelEntries(Table& table);
void addLaunchEntries(Table& table);
void addMapEntries(Table& table);
void addMemoryEntries(Table& table);
void addPlatformEntries(Table& table);
void addProgramEntries(Table& table);
void addQueueEntries(Table& table);
void addSamplerEntries(Table& table);

}  // namespace wavecc::opencl
