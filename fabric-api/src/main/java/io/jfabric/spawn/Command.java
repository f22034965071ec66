package io.jfabric.spawn;

import java.nio.file.Path;
import java.util.List;

/** What some consecutive ranks of a spawned job run, and in which working directory. */
public record Command(String program, List<String> arguments, int ranks, Path directory) {}
