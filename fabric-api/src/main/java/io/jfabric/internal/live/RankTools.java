package io.jfabric.internal.live;

import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What fabric-tools does for one real rank. Thread-safe. */
public interface RankTools {

  /** The core's observer for a new domain, if the settings ask for one. */
  @Nullable Object newObserver();

  /** A wait has made no progress for this long. Returns at once. */
  void stalled(long quietNanos);

  /** Takes over the socket on which other hosts reach this rank. */
  void listen(ServerSocketChannel listener);

  /** Takes a connection that was accepted before that. */
  void serve(SocketChannel accepted);

  /** Writes the state of the job into the folder that {@code fabric status} has made. */
  void answerStatus(Path folder);

  /** This process is about to abort the job. Returns once the reports are written. */
  void failing(String reason);

  /** A rank that is a thread is about to end well, unless its misuse fails the job. */
  void ending();

  /** The job of threads that this rank belongs to is over, with a failure or with null. */
  void jobEnded(@Nullable String failure);
}
