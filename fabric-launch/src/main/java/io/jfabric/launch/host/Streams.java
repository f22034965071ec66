package io.jfabric.launch.host;

import java.lang.ProcessBuilder.Redirect;

/**
 * A job's standard streams.
 *
 * @param input rank 0's; {@link Redirect#DISCARD} stands for none
 */
public record Streams(Redirect input, OutputSink out, OutputSink err) {
  /** One lock for both streams, which often share a pipe that keeps only short writes whole. */
  static final Object WRITING = new Object();
}
