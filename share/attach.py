# Written by `cudaenv attach`, and run by cudaenv.pth whenever this environment's Python starts.
# It imports nothing that Python has not loaded already. cudaenv appends the call of attach().
import os


def has_other_cuda(site: bytes, cuda: str) -> bool:
    runtimes = [name for name in os.listdir(os.fsdecode(site)) if name.startswith("nvidia_cuda_runtime")]
    return bool(runtimes) and not any("-" + cuda + "." in name for name in runtimes)


def attach(site: bytes, cuda: str, nvcc: bytes, scripts: bytes, variables: "list[tuple[str, bytes, bool]]") -> None:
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
    for name, raw, is_list in variables:
        value = os.fsdecode(raw)
        others = env[name].split(os.pathsep) if is_list and env.get(name) else []
        env[name] = os.pathsep.join([value] + [entry for entry in others if entry != value])
