"""Converts a SmolLM2 model from Hugging Face to GGUF, without torch: to_gguf.py REPO OUT.gguf"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 - teaches numpy bfloat16
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

repo, out = sys.argv[1:]
config, tokenizer, chat = (
    json.loads(Path(hf_hub_download(repo, name)).read_text("utf-8"))
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
)
heads, kv_heads, layers = config["num_attention_heads"], config["num_key_value_heads"], config["num_hidden_layers"]
writer = gguf.GGUFWriter(out, "llama")
writer.add_block_count(layers)
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_rope_dimension_count(config["hidden_size"] // heads)

vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(vocabulary)
writer.add_token_types([3 if token in special else 1 for token in vocabulary])
writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(chat["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
with safe_open(hf_hub_download(repo, "model.safetensors"), "np") as tensors:
    for key in tensors.keys():  # noqa: SIM118 - it is no dict
        tensor = tensors.get_tensor(key).astype(np.float32)
        if n := (heads if "q_proj" in key else kv_heads if "k_proj" in key else 0):  # llama.cpp's RoPE row order
            tensor = tensor.reshape(n, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        writer.add_tensor(names.get_name(key, (".weight",)), tensor.astype(np.float16) if tensor.ndim == 2 else tensor)
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
