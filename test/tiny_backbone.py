"""A DINOv2 of random weights, small enough to train against in a test."""

import torch
from transformers import Dinov2Config, Dinov2Model


def write_tiny_backbone(folder):
    torch.manual_seed(0)
    config = Dinov2Config(hidden_size=16, num_attention_heads=1, mlp_ratio=1, image_size=56)
    Dinov2Model(config).save_pretrained(folder)
    return folder
