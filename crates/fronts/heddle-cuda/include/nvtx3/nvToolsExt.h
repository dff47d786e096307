/* Marks for NVIDIA's profilers. They do what they do when no profiler is attached: nothing. */
#pragma once
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_API
#define NVTX_DECLSPEC static __inline__
#define NVTX_INLINE_STATIC static __inline__

#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;
typedef struct nvtxResourceHandle *nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

#define NVTX_RESOURCE_MAKE_TYPE(group, index) ((uint32_t)(NVTX_RESOURCE_CLASS_##group) << 16 | (index))
#define NVTX_RESOURCE_CLASS_GENERIC 1
typedef enum nvtxResourceGenericType_t {
  NVTX_RESOURCE_TYPE_UNKNOWN,
  NVTX_RESOURCE_TYPE_GENERIC_POINTER = NVTX_RESOURCE_MAKE_TYPE(GENERIC, 1),
  NVTX_RESOURCE_TYPE_GENERIC_HANDLE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX
} nvtxResourceGenericType_t;

typedef struct nvtxResourceAttributes_v0 {
  uint16_t version, size;
  int32_t identifierType;
  union identifier_t {
    const void *pValue;
    uint64_t ullValue;
  } identifier;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))

/* A function that takes text has a form for narrow and one for wide characters. */
#define __HEDDLE_NVTX_TEXT(X) X(A, char) X(W, wchar_t)
#define __HEDDLE_NVTX_CORE(form, Char)                                                             \
  NVTX_DECLSPEC void nvtxMark##form(const Char *message) {}                                        \
  NVTX_DECLSPEC nvtxRangeId_t nvtxRangeStart##form(const Char *message) { return 0; }              \
  NVTX_DECLSPEC int nvtxRangePush##form(const Char *message) { return NVTX_NO_PUSH_POP_TRACKING; }
#define __HEDDLE_NVTX_NAMES(form, Char)                                                            \
  NVTX_DECLSPEC void nvtxNameCategory##form(uint32_t category, const Char *name) {}                \
  NVTX_DECLSPEC void nvtxNameOsThread##form(uint32_t thread, const Char *name) {}                  \
  NVTX_DECLSPEC nvtxDomainHandle_t nvtxDomainCreate##form(const Char *name) { return 0; }          \
  NVTX_DECLSPEC void nvtxDomainNameCategory##form(nvtxDomainHandle_t domain, uint32_t category,    \
                                                  const Char *name) {}                             \
  NVTX_DECLSPEC nvtxStringHandle_t nvtxDomainRegisterString##form(nvtxDomainHandle_t domain,       \
                                                                  const Char *text) {              \
    return 0;                                                                                      \
  }
__HEDDLE_NVTX_TEXT(__HEDDLE_NVTX_CORE)
__HEDDLE_NVTX_CORE(Ex, nvtxEventAttributes_t)
__HEDDLE_NVTX_TEXT(__HEDDLE_NVTX_NAMES)

NVTX_DECLSPEC void nvtxInitialize(const void *reserved) {}
NVTX_DECLSPEC void nvtxRangeEnd(nvtxRangeId_t range) {}
NVTX_DECLSPEC int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }

NVTX_DECLSPEC void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
NVTX_DECLSPEC void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) {}
NVTX_DECLSPEC nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                   const nvtxEventAttributes_t *event) {
  return 0;
}
NVTX_DECLSPEC void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {}
NVTX_DECLSPEC int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
NVTX_DECLSPEC int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return NVTX_NO_PUSH_POP_TRACKING; }
NVTX_DECLSPEC nvtxResourceHandle_t nvtxDomainResourceCreate(nvtxDomainHandle_t domain,
                                                            nvtxResourceAttributes_t *resource) {
  return 0;
}
NVTX_DECLSPEC void nvtxDomainResourceDestroy(nvtxResourceHandle_t resource) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
