/*
 * Compiles the sample kernel with NVRTC, in its own process. The task "load" prints "compiled X.Y". The tasks
 * "cubin" and "ptx" run that form, and print what the compiled share/kernel.cu would. A failure prints
 * "failed WHY".
 */
#pragma once

/* `architecture` is a number such as "90", and `headers` a folder. Either may be "". */
void nvrtc_probe(const char *task, const char *library, const char *architecture, const char *headers,
		 int output);
