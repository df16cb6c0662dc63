"""What Blender's glTF importer lacks: codecs, and hidden nodes. Nothing here needs Blender."""
