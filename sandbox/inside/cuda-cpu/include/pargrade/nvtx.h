// NVTX marks a timeline for a profiler. Without one, as here, its calls do nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
    } payload;
    int32_t messageType;
    union {
        const char *ascii;
    } message;
} nvtxEventAttributes_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define PARGRADE_NVTX(Result, call, result)                                                        \
    static inline Result call {                                                                    \
        return result;                                                                             \
    }
#define PARGRADE_NVTX_MARK(call)                                                                   \
    static inline void call {}

PARGRADE_NVTX(int, nvtxRangePushA(const char *text), NVTX_NO_PUSH_POP_TRACKING)
PARGRADE_NVTX(int, nvtxRangePushEx(const nvtxEventAttributes_t *event), NVTX_NO_PUSH_POP_TRACKING)
PARGRADE_NVTX(int, nvtxRangePop(void), NVTX_NO_PUSH_POP_TRACKING)
PARGRADE_NVTX(nvtxRangeId_t, nvtxRangeStartA(const char *text), 0)
PARGRADE_NVTX(nvtxRangeId_t, nvtxRangeStartEx(const nvtxEventAttributes_t *event), 0)
PARGRADE_NVTX(nvtxDomainHandle_t, nvtxDomainCreateA(const char *name), NULL)
PARGRADE_NVTX(int,
              nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event),
              NVTX_NO_PUSH_POP_TRACKING)
PARGRADE_NVTX(int, nvtxDomainRangePop(nvtxDomainHandle_t domain), NVTX_NO_PUSH_POP_TRACKING)
PARGRADE_NVTX_MARK(nvtxDomainDestroy(nvtxDomainHandle_t domain))
PARGRADE_NVTX_MARK(nvtxRangeEnd(nvtxRangeId_t range))
PARGRADE_NVTX_MARK(nvtxMarkA(const char *text))
PARGRADE_NVTX_MARK(nvtxMarkEx(const nvtxEventAttributes_t *event))
PARGRADE_NVTX_MARK(nvtxNameOsThreadA(uint32_t thread, const char *name))
PARGRADE_NVTX_MARK(nvtxNameCategoryA(uint32_t category, const char *name))
PARGRADE_NVTX_MARK(nvtxNameCudaDeviceA(int device, const char *name))
PARGRADE_NVTX_MARK(nvtxNameCudaStreamA(const void *stream, const char *name))
#pragma GCC diagnostic pop

#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
#define nvtxNameOsThread nvtxNameOsThreadA
