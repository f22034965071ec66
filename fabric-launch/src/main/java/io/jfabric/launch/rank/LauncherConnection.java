package io.jfabric.launch.rank;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A rank's socket to its launcher, and the replies that it waits for. A thread reads all the time,
 * so that the launcher's death is seen even when nothing was asked. The socket is non-blocking,
 * because an interrupt closes a blocking one. Thread-safe.
 */
public final class LauncherConnection {
  /** Of the thread that reads. Linux keeps 15 characters. */
  public static final String THREAD_NAME = "fabric-launcher";

  private static final long POLL_NANOS = 200_000;

  private final SocketChannel socket;
  private final Selector selector;
  private final Waits waits;
  private final Set<CompletableFuture<?>> awaited = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Consumer<String> onLoss;
  private volatile @Nullable FabricException ended;

  /** A protocol's way to read one message and complete the reply that it is. */
  public interface Receiver {
    void receive() throws IOException;
  }

  /** A wait that takes longer than the stall warning is logged, unless that is zero. */
  public LauncherConnection(SocketChannel socket, int rank, Duration stallWarning)
      throws IOException {
    this.socket = socket;
    waits = new Waits(rank, stallWarning);
    selector = Selector.open();
    socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
  }

  /** Starts the thread that reads. */
  public void start(Receiver receiver) {
    Thread.ofPlatform().daemon().name(THREAD_NAME).start(() -> receiveAll(receiver));
  }

  /** A reply to come, which fails if the connection ends first. */
  public <T> CompletableFuture<T> newReply() {
    CompletableFuture<T> reply = new CompletableFuture<>();
    awaited.removeIf(CompletableFuture::isDone);
    awaited.add(reply);
    FabricException cause = ended;
    if (cause != null) {
      reply.completeExceptionally(cause);
    }
    return reply;
  }

  /** Sends a whole message. If it cannot, the reading thread finds out why. */
  public synchronized void write(ByteBuffer message) {
    try {
      while (message.hasRemaining() && ended == null) {
        if (socket.write(message) == 0) {
          LockSupport.parkNanos(POLL_NANOS);
        }
      }
    } catch (IOException _) {
      // The launcher has closed the connection, which fails every reply.
    }
  }

  /** For the receiver: waits for at least one more byte. */
  public void readSome(ByteBuffer into) throws IOException {
    int count;
    while ((count = socket.read(into)) == 0) {
      try {
        selector.select();
        selector.selectedKeys().clear();
      } catch (ClosedSelectorException _) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
    if (count < 0) {
      throw new IOException("the launcher closed the connection");
    }
  }

  /** See {@link Waits#uninterruptibly}. */
  public <T> T await(CompletableFuture<T> reply, String what) {
    return waits.uninterruptibly(reply, what);
  }

  /** From now on, the launcher's closing the connection is no loss. */
  public void expectClose() {
    onLoss = null;
  }

  /**
   * Makes the reading thread poll, since a thread that waits in native code delays the JVM's exit
   * by 300 ms. The socket stays open for shutdown hooks, and because closing an inherited one also
   * detaches standard output and standard error.
   */
  public void prepareForExit() {
    try {
      selector.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The listener is called before any reply fails. */
  void onLoss(Consumer<String> listener) {
    onLoss = listener;
  }

  Waits waits() {
    return waits;
  }

  private void receiveAll(Receiver receiver) {
    try {
      while (true) {
        receiver.receive();
      }
    } catch (IOException e) {
      end(ErrorCode.ECONNRESET, e);
    } catch (FabricException e) {
      end(e.code(), e);
    }
  }

  private void end(ErrorCode code, Exception cause) {
    Consumer<String> listener = onLoss;
    if (listener != null) {
      listener.accept(String.valueOf(cause.getMessage()));
    }
    var failure =
        new FabricException(code, "cannot reach the launcher: " + cause.getMessage(), cause);
    ended = failure;
    awaited.forEach(reply -> reply.completeExceptionally(failure));
  }
}
