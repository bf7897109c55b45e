/*
 * Compiles the sample kernel with NVRTC, in a process of its own. For the task "load" it says "compiled X.Y";
 * for "cubin" and "ptx" it runs that form, and says what the compiled share/kernel.cu would. Else "failed
 * WHY".
 */
#pragma once

/* `architecture` is a number such as "90", and `headers` a folder. Either may be "". */
void nvrtc_probe(const char *task, const char *library, const char *architecture, const char *headers,
		 int output);
