"""Tell glass and fog from solid surfaces, by following a material's nodes."""

import bpy

_CLEAR_SHADERS = {"BSDF_GLASS", "BSDF_REFRACTION", "BSDF_TRANSPARENT"}
MAX_DEPTH = 16
Groups = tuple[bpy.types.Node, ...]  # the group nodes that were entered on the way to a socket


def is_glass(material: bpy.types.Material) -> bool:
    """Whether more than half of the light passes: by transmission, or by alpha under 0.5."""
    output = output_of(material)
    if output is None:
        return material.diffuse_color[3] < 0.5
    return _clearness(output.inputs["Surface"], (), MAX_DEPTH) > 0.5


def is_fog(material: bpy.types.Material) -> bool:
    """Whether it has a volume and no surface, as the box has that fills a room with haze."""
    output = output_of(material)
    return (
        output is not None
        and output.inputs["Volume"].is_linked
        and not output.inputs["Surface"].is_linked
    )


def output_of(material: bpy.types.Material) -> bpy.types.Node | None:
    """The output node that renders; None if the material uses no nodes."""
    if material.node_tree is None or (bpy.app.version < (5, 0) and not material.use_nodes):
        return None
    return material.node_tree.get_output_node("CYCLES") or material.node_tree.get_output_node(
        "EEVEE"
    )


def source_of(socket: bpy.types.NodeSocket, groups: Groups) -> tuple[bpy.types.NodeSocket, Groups]:
    """The output that feeds an input, through reroutes and groups, or else the unlinked input."""
    while socket.is_linked and (link := socket.links[0]).is_valid and not link.is_muted:
        source = link.from_socket
        node = source.node
        if node.type == "REROUTE":
            onward = node.inputs[:]
        elif node.type == "GROUP" and node.node_tree:
            ends = [
                end
                for end in node.node_tree.nodes
                if end.type == "GROUP_OUTPUT" and end.is_active_output
            ]
            onward = [
                item for end in ends for item in end.inputs if item.identifier == source.identifier
            ]
            groups = (*groups, node)
        elif node.type == "GROUP_INPUT" and groups:
            onward = [item for item in groups[-1].inputs if item.identifier == source.identifier]
            groups = groups[:-1]
        else:
            onward = []
        if not onward:
            return source, groups
        socket = onward[0]
    return socket, groups


def number_of(
    socket: bpy.types.NodeSocket, groups: Groups, textured: float, depth: int = 3
) -> float:
    """The value of an input, where anything that varies over the surface counts as `textured`."""
    source, groups = source_of(socket, groups)
    node = source.node
    if not source.is_output or node.type == "VALUE":
        return source.default_value if source.type == "VALUE" else textured
    # The glTF importer multiplies a factor by a texture.
    if depth and node.type == "MATH" and node.operation == "MULTIPLY":
        first, second = (number_of(item, groups, textured, depth - 1) for item in node.inputs[:2])
        return first * second
    return textured


def _clearness(socket: bpy.types.NodeSocket, groups: Groups, depth: int) -> float:
    """The share of light that passes the shader plugged in here."""
    source, groups = source_of(socket, groups)
    node = source.node
    if not source.is_output or not depth:
        return 0.0
    if node.type == "BSDF_PRINCIPLED":
        alpha = number_of(node.inputs["Alpha"], groups, textured=1.0)
        transmission = number_of(node.inputs["Transmission Weight"], groups, textured=1.0)
        return 1 - alpha * (1 - transmission) + (1e-6 if transmission else 0.0)
    if node.type not in {"MIX_SHADER", "ADD_SHADER"}:
        return float(node.type in _CLEAR_SHADERS)
    first, second = (_clearness(item, groups, depth - 1) for item in node.inputs[-2:])
    if node.type == "ADD_SHADER":
        return max(first, second)
    share = mix_share(node.inputs[0], groups)
    return min(first, second) if share is None else first * (1 - share) + second * share


def mix_share(socket: bpy.types.NodeSocket, groups: Groups) -> float | None:
    """How much of a mix's second shader an eye sees head-on; None for a mask, as on a cut-out."""
    source, groups = source_of(socket, groups)
    if not source.is_output or source.node.type == "VALUE":
        return (
            number_of(source, groups, textured=0.5)
            if not source.is_output
            else source.default_value
        )
    if source.node.type == "LIGHT_PATH":
        return float(source.name == "Is Camera Ray")
    return 0.0 if source.node.type in {"FRESNEL", "LAYER_WEIGHT"} else None
