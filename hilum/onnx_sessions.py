"""Open a network with ONNX Runtime, on this machine and with no telemetry."""

from pathlib import Path

import onnxruntime

from hilum.errors import model_load_error


def open_session(path: Path, *, may_use_gpu: bool) -> onnxruntime.InferenceSession:
    """It runs each call on one thread, since hilum's networks are too small to share one."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # By name, since the default list has a provider that calls a cloud service.
    providers = ["CPUExecutionProvider"]
    if may_use_gpu and "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        providers.insert(0, "CUDAExecutionProvider")
    try:
        return onnxruntime.InferenceSession(path, options, providers=providers)
    except Exception as error:  # the library has no error class of its own for this
        raise model_load_error(path, error) from error
