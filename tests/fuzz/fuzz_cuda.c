// Preprocessed CUDA, which the emulator's compiler rewrites.
#include "input.h"

#include "driver/rewrite.h"

void fuzz(Input *input) {
    SCOPED(buf_dispose) Buf text = {0};
    Tokens tokens = tokens_read(&input->arena, input_piece(input));
    Rewrite rewrite = rewrite_cuda(&tokens, false);
    tokens_write(&text, &tokens);
    buf_dispose(&rewrite.errors);
}
