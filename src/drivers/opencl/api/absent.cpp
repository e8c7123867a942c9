// Commands of the optional features that the device lacks. OpenCL 3.0 says which error each gives.
#include "drivers/opencl/api/entry_point.h"

namespace wavecc::opencl {
namespace {

template <cl_int kCode = CL_INVALID_OPERATION, typename Result, typename... Arguments>
Result refuse(Arguments... arguments) noexcept {
  return failWith<Result>(kCode, arguments...);
}

template <typename Result, typename... Arguments>
Result doNothing(Arguments... /*arguments*/) noexcept {
  return Result();
}

}  // namespace

void addAbsentEntries(Table& table) {
  table.clCreateSubDevices = refuse<CL_INVALID_VALUE>;
  table.clCreateSubDevicesEXT = refuse<CL_INVALID_VALUE>;
  table.clCreateProgramWithBuiltInKernels = refuse<CL_INVALID_VALUE>;
  table.clEnqueueNativeKernel = refuse;
  table.clSetCommandQueueProperty = refuse;
  table.clSetDefaultDeviceCommandQueue = refuse;
  table.clSetProgramReleaseCallback = refuse;
  table.clGetKernelSubGroupInfo = refuse;
  table.clGetKernelSubGroupInfoKHR = refuse;
  table.clCreatePipe = refuse;
  table.clGetPipeInfo = refuse<CL_INVALID_MEM_OBJECT>;

  table.clSVMAlloc = doNothing;
  table.clSVMFree = doNothing;
  table.clEnqueueSVMFree = refuse;
  table.clEnqueueSVMMemcpy = refuse;
  table.clEnqueueSVMMemFill = refuse;
  table.clEnqueueSVMMap = refuse;
  table.clEnqueueSVMUnmap = refuse;
  table.clEnqueueSVMMigrateMem = refuse;
  table.clSetKernelArgSVMPointer = refuse;
  table.clSetKernelExecInfo = refuse;

  // The loader exports these whether or not a driver shares objects with OpenGL and EGL.
  table.clCreateFromGLBuffer = refuse<CL_INVALID_CONTEXT>;
  table.clCreateFromGLTexture = refuse<CL_INVALID_CONTEXT>;
  table.clCreateFromGLTexture2D = refuse<CL_INVALID_CONTEXT>;
  table.clCreateFromGLTexture3D = refuse<CL_INVALID_CONTEXT>;
  table.clCreateFromGLRenderbuffer = refuse<CL_INVALID_CONTEXT>;
  table.clCreateEventFromGLsyncKHR = refuse<CL_INVALID_CONTEXT>;
  table.clGetGLObjectInfo = refuse<CL_INVALID_GL_OBJECT>;
  table.clGetGLTextureInfo = refuse<CL_INVALID_GL_OBJECT>;
  table.clEnqueueAcquireGLObjects = refuse<CL_INVALID_CONTEXT>;
  table.clEnqueueReleaseGLObjects = refuse<CL_INVALID_CONTEXT>;
  table.clGetGLContextInfoKHR = refuse;
  table.clCreateFromEGLImageKHR = refuse;
  table.clCreateEventFromEGLSyncKHR = refuse;
  table.clEnqueueAcquireEGLObjectsKHR = refuse;
  table.clEnqueueReleaseEGLObjectsKHR = refuse;
}

}  // namespace wavecc::opencl
