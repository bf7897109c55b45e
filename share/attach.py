# Written by `cudaenv attach`, and run by cudaenv.pth whenever this environment's Python starts.
# It imports nothing that Python has not loaded already. cudaenv appends the call of attach().
# Compiling this file is most of its cost, so the variables come as one string: NAME=VALUE, or NAME+=ENTRY for a list.
import os


def has_other_cuda(site: bytes, cuda: str) -> bool:
    runtimes = [name for name in os.listdir(os.fsdecode(site)) if name.startswith("nvidia_cuda_runtime")]
    return bool(runtimes) and not any("-" + cuda + "." in name for name in runtimes)


def attach(site: bytes, cuda: str, nvcc: bytes, scripts: bytes, variables: bytes) -> None:
    env = os.environ
    # `cudaenv use`, `exec` and `run` set this.
    if env.get("CUDAENV_VERSION") or not os.path.isfile(nvcc):
        return
    if has_other_cuda(site, cuda):
        message = "cudaenv: this environment no longer uses CUDA " + cuda + "; run 'cudaenv attach' again\n"
        os.write(2, message.encode())
        return
    # The working directory may be in a project that pins another toolkit. The guard must not enforce that pin here.
    env["CUDAENV_GUARDED"] = "anywhere"
    # JIT compilers run the environment's ninja, also where nobody has activated it.
    path = env.get("PATH", os.defpath).split(os.pathsep)
    if os.fsdecode(scripts) not in path:
        env["PATH"] = os.pathsep.join(path + [os.fsdecode(scripts)])
    for assignment in os.fsdecode(variables).split("\0")[:-1]:
        name, _, value = assignment.partition("=")
        others = name[-1] == "+" and env.get(name[:-1])
        if others:
            value = os.pathsep.join([value] + [entry for entry in others.split(os.pathsep) if entry != value])
        env[name.rstrip("+")] = value
