// A node comes into a graph after all that it depends on, so a graph runs its nodes in that order.
#include "later.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <vector>

struct CUgraphNode_st {
    pargrade_cuda::Step step;
};

// Nodes are never freed, so that they can be shared and a stale handle names no new one.
struct CUgraph_st {
    std::vector<cudaGraphNode_t> nodes;
};

struct CUgraphExec_st {
    std::vector<cudaGraphNode_t> nodes;
    std::map<cudaGraphNode_t, pargrade_cuda::Step> changed;
};

namespace pargrade_cuda {
namespace {

struct Graphs {
    std::mutex lock;
    std::set<const void *> live;
    std::map<const void *, cudaGraph_t> capturing; // streams and events
};

Graphs &graphs() {
    static auto *state = new Graphs;
    return *state;
}

#define HOLD_GRAPHS std::lock_guard<std::mutex> hold(graphs().lock)

cudaGraph_t capture_of(const void *handle) {
    HOLD_GRAPHS;
    auto found = graphs().capturing.find(handle);
    return found == graphs().capturing.end() ? nullptr : found->second;
}

void set_capture(const void *handle, cudaGraph_t graph) {
    HOLD_GRAPHS;
    if (graph)
        graphs().capturing[handle] = graph;
    else
        graphs().capturing.erase(handle);
}

template <class T> cudaError_t give_graph(const Call &call, T **out, T *made) {
    graphs().live.insert(made);
    return call.give(out, made);
}

cudaError_t check_graph(const Call &call, const void *graph) {
    return graphs().live.count(graph)
               ? cudaSuccess
               : call.fail(cudaErrorInvalidValue,
                           "the graph was never made, or has been destroyed");
}

template <class T> cudaError_t destroy_graph(const Call &call, T *graph) {
    cudaError_t error = check_graph(call, graph);
    if (graphs().live.erase(graph))
        delete graph;
    return error;
}

cudaError_t add_node(const Call &call, cudaGraphNode_t *out, cudaGraph_t graph, Step step) {
    if (cudaError_t error = check_graph(call, graph))
        return error;
    graph->nodes.push_back(new CUgraphNode_st{std::move(step)});
    return call.give(out, graph->nodes.back());
}

cudaError_t instantiate(const Call &call, cudaGraphExec_t *out, cudaGraph_t graph) {
    cudaError_t error = check_graph(call, graph);
    return error ? error : give_graph(call, out, new CUgraphExec_st{graph->nodes, {}});
}

cudaError_t run_nodes(const CUgraphExec_st &graph, cudaStream_t stream) {
    for (cudaGraphNode_t node : graph.nodes) {
        auto changed = graph.changed.find(node);
        if (cudaError_t error =
                (changed == graph.changed.end() ? node->step : changed->second)(stream))
            return error;
    }
    return cudaSuccess;
}

cudaError_t fill_elements(const cudaMemsetParams &fill, cudaStream_t stream) {
    std::string row;
    for (size_t i = 0; i < fill.width; i++)
        row.append(reinterpret_cast<const char *>(&fill.value), std::min(fill.elementSize, 4U));
    cudaError_t error = cudaSuccess;
    for (size_t y = 0; y < fill.height && !error; y++)
        error = cudaMemcpyAsync(static_cast<char *>(fill.dst) + y * fill.pitch, row.data(),
                                row.size(), cudaMemcpyHostToDevice, stream);
    return error;
}

} // namespace

bool is_capturing(cudaStream_t stream) {
    return stream && capture_of(stream);
}

cudaError_t capture(cudaStream_t stream, Step step) {
    cudaGraph_t graph = capture_of(stream);
    HOLD_GRAPHS;
    graph->nodes.push_back(new CUgraphNode_st{std::move(step)});
    return cudaSuccess;
}

bool capture_record(cudaEvent_t event, cudaStream_t stream) {
    set_capture(event, capture_of(stream));
    return is_capturing(stream);
}

bool capture_wait(cudaStream_t stream, cudaEvent_t event) {
    cudaGraph_t graph = capture_of(event);
    if (graph && !stream)
        stop_unsupported("the default stream in a capture");
    if (graph)
        set_capture(stream, graph);
    return graph;
}

void require_not_capturing(cudaStream_t stream) {
    if (is_capturing(stream))
        stop_unsupported(
            "a capture of more than launches, copies, host functions, cuBLAS and events");
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
    API_CALL;
    if (!stream) // --default-stream per-thread allows it, and the runtime does not know of that
        stop_unsupported("the default stream in a capture");
    if (is_capturing(stream))
        return call.fail(cudaErrorIllegalState, "the stream is being captured already");
    set_capture(stream, new CUgraph_st);
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *out) {
    API_CALL;
    cudaGraph_t graph = capture_of(stream);
    if (!graph)
        return call.fail(cudaErrorIllegalState, "the stream is not being captured");
    HOLD_GRAPHS;
    auto &capturing = graphs().capturing;
    for (auto each = capturing.begin(); each != capturing.end();)
        each = each->second == graph ? capturing.erase(each) : std::next(each);
    return give_graph(call, out, graph);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
    API_CALL;
    return call.give(status, is_capturing(stream));
}

cudaError_t cudaGraphCreate(cudaGraph_t *out, unsigned) {
    API_CALL;
    return give_graph(call, out, new CUgraph_st);
}

cudaError_t cudaGraphClone(cudaGraph_t *out, cudaGraph_t graph) {
    API_CALL;
    cudaError_t error = check_graph(call, graph);
    return error ? error : give_graph(call, out, new CUgraph_st(*graph));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    API_CALL;
    return destroy_graph(call, graph);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    API_CALL;
    if (cudaError_t error = check_graph(call, graph))
        return error;
    if (!nodes)
        return call.give(count, graph->nodes.size());
    *count = std::min(*count, graph->nodes.size());
    std::copy_n(graph->nodes.begin(), *count, nodes);
    return cudaSuccess;
}

#define NEW_NODE cudaGraphNode_t *out, cudaGraph_t graph, const cudaGraphNode_t *, size_t
#define ADD_NODE(...) add_node(call, out, graph, [=](cudaStream_t stream) { return __VA_ARGS__; })

cudaError_t cudaGraphAddEmptyNode(NEW_NODE) {
    API_CALL;
    return add_node(call, out, graph, [](cudaStream_t) { return cudaSuccess; });
}

cudaError_t cudaGraphAddKernelNode(NEW_NODE, const cudaKernelNodeParams *launch) {
    Step step = step_for_kernel(*launch);
    API_CALL;
    return add_node(call, out, graph, step);
}

cudaError_t cudaGraphAddMemcpyNode(NEW_NODE, const cudaMemcpy3DParms *copy) {
    API_CALL;
    cudaMemcpy3DParms kept = *copy;
    return ADD_NODE(cudaMemcpy3DAsync(&kept, stream));
}

cudaError_t cudaGraphAddMemcpyNode1D(NEW_NODE, void *to, const void *from, size_t size,
                                     cudaMemcpyKind kind) {
    API_CALL;
    return ADD_NODE(cudaMemcpyAsync(to, from, size, kind, stream));
}

cudaError_t cudaGraphAddMemsetNode(NEW_NODE, const cudaMemsetParams *fill) {
    API_CALL;
    cudaMemsetParams kept = *fill;
    return ADD_NODE(fill_elements(kept, stream));
}

cudaError_t cudaGraphAddHostNode(NEW_NODE, const cudaHostNodeParams *host) {
    API_CALL;
    cudaHostNodeParams kept = *host;
    return ADD_NODE(cudaLaunchHostFunc(stream, kept.fn, kept.userData));
}

cudaError_t cudaGraphAddChildGraphNode(NEW_NODE, cudaGraph_t child) {
    API_CALL;
    if (cudaError_t error = check_graph(call, child))
        return error;
    CUgraphExec_st kept = {child->nodes, {}};
    return ADD_NODE(run_nodes(kept, stream));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *out, cudaGraph_t graph, unsigned long long) {
    API_CALL;
    return instantiate(call, out, graph);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *out, cudaGraph_t graph,
                                          unsigned long long) {
    API_CALL;
    return instantiate(call, out, graph);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch) {
    Step step = step_for_kernel(*launch);
    API_CALL;
    cudaError_t error = check_graph(call, graph);
    if (!error)
        graph->changed[node] = step;
    return error;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
    API_CALL;
    if (cudaError_t error = check_graph(call, graph))
        return error;
    call.lock.unlock();
    LibraryWork replay(LibraryWork::of_the_program);
    return run_nodes(*graph, stream);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
    API_CALL;
    return destroy_graph(call, graph);
}
