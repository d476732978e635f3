# Turns gcc's -aux-info lines into wrappers. A line reads:
#     /* cuda_runtime_api.h:5120:NC */ extern cudaError_t cudaMalloc (void **, size_t);
# The arguments that the observer cares about are told by their types.
BEGIN {
    print "#include \"gpu/interface.inc\"\n#include \"gpu/call.h\""
    fields["cudaStream_t"] = "stream"
    fields["ncclComm_t"] = fields["const ncclComm_t"] = "communicator"
    fields["ncclComm_t *"] = "new_communicators"
    fields["size_t"] = "size"
    fields["int *"] = "answer"
    fields["enum cudaMemcpyKind"] = "direction"
}

function note(type, argument, field) {
    if (type == "int" && numbers < 2)
        return ", .numbers[" numbers++ "] = &" argument
    if (type == "dim3" && shapes < 2)
        return ", .shapes[" shapes++ "] = &" argument ".x"
    if (type == "ncclUniqueId")
        return ", .unique_id = &" argument
    field = (type in fields) ? fields[type] : ""
    if (field == "" || (field in noted))
        return ""
    noted[field] = 1
    return ", ." field " = " argument
}

match($0, / \*?(__)?(cuda|nccl)[A-Za-z0-9_]* \(/) && / extern / && !/\.\.\./ {
    name = substr($0, RSTART + 1, RLENGTH - 3)
    result = substr($0, 1, RSTART)
    list = substr($0, RSTART + RLENGTH)
    sub(/.* extern /, "", result)
    sub(/\);.*/, "", list)
    if (sub(/^\*/, "", name))
        result = result "*"
    if ((name in wrapped) || result == "void " || index(list, "("))
        next
    wrapped[name] = 1

    count = list == "void" ? 0 : split(list, types, ", ")
    parameters = arguments = notes = ""
    numbers = shapes = 0
    split("", noted)
    for (i = 1; i <= count; i++) {
        parameters = parameters (i > 1 ? ", " : "") types[i] " a" i
        arguments = arguments (i > 1 ? ", " : "") "a" i
        notes = notes note(types[i], "a" i)
    }
    printf "\n#undef %s\n%s%s(%s) {\n", name, result, name, count ? parameters : "void"
    printf "    static Function function = {\"%s\"};\n", name
    printf "    Call call = {.function = &function%s};\n", notes
    printf "    __typeof__(%s) *real = call_begin(&call, __builtin_return_address(0));\n", name
    printf "    %sresult = real(%s);\n", result, arguments
    printf "    call_end(&call, %s);\n", result ~ /^(cudaError_t|ncclResult_t) $/ ? "result" : "0"
    print "    return result;\n}"
}
