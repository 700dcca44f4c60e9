"""Fine-tuning and ONNX export: the only place that imports torch and transformers."""
