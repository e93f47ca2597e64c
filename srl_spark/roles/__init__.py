"""Predicates, rolesets and arguments."""

from collections.abc import Mapping

from srl_spark.linear.model import Arrays
from srl_spark.roles.arguments import RoleModel
from srl_spark.roles.chunk_crf import ChunkCrf
from srl_spark.roles.ggm import Ggm


def open_role_model(parts: Mapping[str, Arrays]) -> RoleModel:
    return Ggm(parts) if "ggm" in parts else ChunkCrf(parts)
