/* The types of textures and surfaces. */
#pragma once

#include "driver_types.h"

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;

__HEDDLE_ENUM(cudaTextureAddressMode, cudaAddressModeWrap, cudaAddressModeClamp,
              cudaAddressModeMirror, cudaAddressModeBorder);
__HEDDLE_ENUM(cudaTextureFilterMode, cudaFilterModePoint, cudaFilterModeLinear);
__HEDDLE_ENUM(cudaTextureReadMode, cudaReadModeElementType, cudaReadModeNormalizedFloat);
__HEDDLE_ENUM(cudaSurfaceBoundaryMode, cudaBoundaryModeZero, cudaBoundaryModeClamp,
              cudaBoundaryModeTrap);
__HEDDLE_ENUM(cudaSurfaceFormatMode, cudaFormatModeForced, cudaFormatModeAuto);
__HEDDLE_ENUM(cudaResourceType, cudaResourceTypeArray, cudaResourceTypeMipmappedArray,
              cudaResourceTypeLinear, cudaResourceTypePitch2D);
__HEDDLE_ENUM(cudaResourceViewFormat, cudaResViewFormatNone, cudaResViewFormatUnsignedChar1,
              cudaResViewFormatUnsignedChar2, cudaResViewFormatUnsignedChar4,
              cudaResViewFormatSignedChar1, cudaResViewFormatSignedChar2,
              cudaResViewFormatSignedChar4, cudaResViewFormatUnsignedShort1,
              cudaResViewFormatUnsignedShort2, cudaResViewFormatUnsignedShort4,
              cudaResViewFormatSignedShort1, cudaResViewFormatSignedShort2,
              cudaResViewFormatSignedShort4, cudaResViewFormatUnsignedInt1,
              cudaResViewFormatUnsignedInt2, cudaResViewFormatUnsignedInt4,
              cudaResViewFormatSignedInt1, cudaResViewFormatSignedInt2, cudaResViewFormatSignedInt4,
              cudaResViewFormatHalf1, cudaResViewFormatHalf2, cudaResViewFormatHalf4,
              cudaResViewFormatFloat1, cudaResViewFormatFloat2, cudaResViewFormatFloat4,
              cudaResViewFormatUnsignedBlockCompressed1, cudaResViewFormatUnsignedBlockCompressed2,
              cudaResViewFormatUnsignedBlockCompressed3, cudaResViewFormatUnsignedBlockCompressed4,
              cudaResViewFormatSignedBlockCompressed4, cudaResViewFormatUnsignedBlockCompressed5,
              cudaResViewFormatSignedBlockCompressed5, cudaResViewFormatUnsignedBlockCompressed6H,
              cudaResViewFormatSignedBlockCompressed6H, cudaResViewFormatUnsignedBlockCompressed7);

__HEDDLE_STRUCT(cudaResourceDesc,
  cudaResourceType resType;
  union {
    struct { cudaArray_t array; } array;
    struct { cudaMipmappedArray_t mipmap; } mipmap;
    struct { void *devPtr; cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
    struct { void *devPtr; cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
  } res;
);
__HEDDLE_STRUCT(cudaResourceViewDesc, cudaResourceViewFormat format; size_t width, height, depth;
                unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;);
__HEDDLE_STRUCT(cudaTextureDesc,
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
);

/* What the host sees of a reference. */
__HEDDLE_STRUCT(textureReference,
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, __reserved[14];
);
__HEDDLE_STRUCT(surfaceReference, cudaChannelFormatDesc channelDesc;);

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0c
#define cudaTextureType1DLayered 0xf1
#define cudaTextureType2DLayered 0xf2
#define cudaTextureTypeCubemapLayered 0xfc
#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03
#define cudaSurfaceTypeCubemap 0x0c
#define cudaSurfaceType1DLayered 0xf1
#define cudaSurfaceType2DLayered 0xf2
#define cudaSurfaceTypeCubemapLayered 0xfc
