package skein.storage.part;

/// Names a block in the [BlockCache]. Parts are compared by identity.
record BlockKey(Part part, int group, int columnId) {}
