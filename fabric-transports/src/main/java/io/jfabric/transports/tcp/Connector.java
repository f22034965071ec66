package io.jfabric.transports.tcp;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.Setting;
import io.jfabric.core.spi.Scheduler;
import io.jfabric.internal.Quantities;
import io.jfabric.internal.os.FileDescriptors;
import io.jfabric.log.Loggers;
import io.jfabric.transports.tcp.Handshake.Answer;
import io.jfabric.transports.tcp.Handshake.Hello;
import io.jfabric.transports.tcp.Handshake.Purpose;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The initiator's side of the handshake, with its retries, on the I/O thread. The deadline is for
 * reaching the peer's kernel. From then on it waits as long as it takes, since a paused JVM is not
 * dead; but at a fixed port, where any program may listen, the greeting has a deadline too.
 */
final class Connector {
  private static final Logger LOG = Loggers.of(Connector.class);
  private static final long FIRST_PAUSE_NANOS = 2_000_000;
  private static final long LONGEST_PAUSE_NANOS = 250_000_000;
  private static final long LEAST_CONNECT_NANOS = 500_000_000;

  /** How often to try again past the deadline, if the listener closes during the handshake. */
  private static final int LATE_RETRIES = 2;

  private enum Stage {
    PAUSED,
    CONNECTING,
    AWAITING_CHALLENGE,
    AWAITING_ANSWER,
    OVER
  }

  private final ConnectionManager manager;
  private final TcpIoThread ioThread;
  private final TcpSettings settings;
  private final Address peer;
  private final JobKey key;
  private final TcpAddress tcpAddress;
  private final @Nullable Connection monitored;
  private final BiConsumer<ErrorCode, String> onFailure;
  private final ByteBuffer challenge = ByteBuffer.allocate(Handshake.CHALLENGE_BYTES);
  private final ByteBuffer answer = ByteBuffer.allocate(Handshake.ANSWER_BYTES);
  private final List<Runnable> waitingForAnswer = new ArrayList<>();
  private byte[] hello = {};
  private Stage stage = Stage.PAUSED;
  private @Nullable SocketChannel socket;
  private TcpIoThread.@Nullable Timer timer;
  private long deadlineNanos;
  private long pauseNanos = FIRST_PAUSE_NANOS;
  private int lateRetries = LATE_RETRIES;

  /**
   * Prepares to connect.
   *
   * @param monitored the connection that this one will keep alive, or null for a link's main
   *     connection
   */
  Connector(
      ConnectionManager manager,
      Address peer,
      @Nullable Connection monitored,
      BiConsumer<ErrorCode, String> onFailure) {
    this.manager = manager;
    this.peer = peer;
    this.monitored = monitored;
    this.onFailure = onFailure;
    ioThread = manager.ioThread();
    settings = manager.settings();
    key = settings.keysOfOtherJobs().getOrDefault(peer, settings.key());
    tcpAddress = TcpAddress.of(peer);
  }

  void start() {
    restartDeadline();
    if (tcpAddress.port() == 0) {
      fail(ErrorCode.ECONNREFUSED, "the peer is a connecting endpoint, which does not listen");
    } else {
      attempt();
    }
  }

  boolean awaitsAnswer() {
    return stage == Stage.AWAITING_ANSWER;
  }

  /** Has the I/O thread run a task once the hello that is out has been answered or given up. */
  void afterAnswer(Runnable task) {
    waitingForAnswer.add(task);
  }

  void cancel() {
    endAttempt();
    stage = Stage.OVER;
  }

  private void restartDeadline() {
    deadlineNanos =
        ioThread.nowNanos()
            + (monitored == null
                ? settings.connectTimeoutNanos()
                : TimeUnit.SECONDS.toNanos(settings.hostTimeoutSeconds()));
  }

  private void attempt() {
    stage = Stage.CONNECTING;
    setTimer(Math.max(LEAST_CONNECT_NANOS, deadlineNanos - ioThread.nowNanos()), this::onLate);
    if (monitored != null) {
      connect((InetSocketAddress) monitored.socket().socket().getRemoteSocketAddress());
    } else if (tcpAddress.literal() != null) {
      resolve().run();
    } else {
      // The name service blocks, and the I/O thread must not.
      Scheduler.system().startDaemon("jfabric-tcp-names", () -> ioThread.post(resolve()));
    }
  }

  /** Looks the host up on any thread, and returns what the I/O thread should do next. */
  private Runnable resolve() {
    try {
      InetSocketAddress target = settings.resolve(tcpAddress);
      return () -> connect(target);
    } catch (UnknownHostException e) {
      return () -> retryOrFail(ErrorCode.EHOSTUNREACH, Sockets.describe(e));
    }
  }

  private void connect(InetSocketAddress target) {
    if (stage != Stage.CONNECTING) {
      return;
    }
    try {
      key.prepare();
      SocketChannel opened = SocketChannel.open(Sockets.familyOf(target));
      socket = opened;
      Sockets.prepare(opened);
      Sockets.keepAlive(opened, settings.hostTimeoutSeconds());
      if (!opened.connect(target)) {
        ioThread.watch(opened, SelectionKey.OP_CONNECT, this::advance);
      }
      advance();
    } catch (IOException e) {
      onBroken(e);
    } catch (UnsupportedOperationException e) {
      fail(ErrorCode.EHOSTUNREACH, cannotConnect(Sockets.describe(e)));
    }
  }

  private void advance() {
    SocketChannel open = requireNonNull(socket);
    try {
      if (stage == Stage.CONNECTING && open.finishConnect()) {
        onConnected(open);
      }
      if (stage == Stage.AWAITING_CHALLENGE) {
        readChallenge(open);
      } else if (stage == Stage.AWAITING_ANSWER && Sockets.fill(open, answer)) {
        onAnswer(open, Handshake.readAnswer(answer.array(), key, challenge.array(), hello));
      }
    } catch (ProtocolException e) {
      fail(
          ErrorCode.EPROTO,
          "connected to " + tcpAddress.hostAndPort() + ", but " + Sockets.describe(e));
    } catch (IOException e) {
      onBroken(e);
    }
  }

  private void onConnected(SocketChannel open) throws IOException {
    // The kernel may pick the very port that nobody listens on, and connect the socket to itself.
    if (open.getLocalAddress().equals(open.getRemoteAddress())) {
      open.setOption(StandardSocketOptions.SO_LINGER, 0);
      throw new ConnectException("Connection refused");
    }
    stage = Stage.AWAITING_CHALLENGE;
    challenge.clear();
    answer.clear();
    ioThread.watch(open, SelectionKey.OP_READ, this::advance);
    setTimer(Math.max(LEAST_CONNECT_NANOS, settings.connectTimeoutNanos()), this::onSilent);
  }

  private void onSilent() {
    // This JVM may have been the one that paused, so look once more.
    Stage before = stage;
    advance();
    if (stage != before) {
      return;
    }
    String silence = "the peer took the connection but gave no answer" + withinDeadline();
    if (stage == Stage.AWAITING_CHALLENGE && tcpAddress.isFixed() && monitored == null) {
      fail(ErrorCode.ETIMEDOUT, cannotConnect(silence));
    } else {
      LOG.warn(
          "{}. Still waiting for {}, since its process may only be paused; {} sets a limit",
          cannotConnect(silence),
          peer,
          Setting.PEER_TIMEOUT);
    }
  }

  private void readChallenge(SocketChannel open) throws IOException {
    boolean whole = Sockets.fill(open, challenge);
    if (challenge.position() >= Handshake.PREAMBLE_BYTES) {
      Handshake.checkPreamble(challenge.array());
    }
    if (whole) {
      Hello own =
          new Hello(
              monitored == null ? Purpose.FRAMES : Purpose.KEEP_ALIVE,
              manager.incarnation(),
              monitored == null ? tcpAddress.incarnation() : monitored.peerIncarnation(),
              manager.address());
      hello = Handshake.write(own, key, challenge.array());
      Sockets.writeWhole(open, hello);
      stage = Stage.AWAITING_ANSWER;
    }
  }

  private void onAnswer(SocketChannel open, Answer given) throws IOException {
    switch (given.verdict()) {
      case ACCEPTED -> succeed(open, given.incarnation());
      case BUSY ->
          manager
              .otherNameOf(given.incarnation(), peer)
              .ifPresentOrElse(
                  name ->
                      fail(
                          ErrorCode.EINVAL,
                          "the peer is the same endpoint as " + name + "; use that address alone"),
                  () -> {
                    restartDeadline();
                    pause();
                  });
      case GONE ->
          fail(
              ErrorCode.ECONNREFUSED,
              "the peer has closed, and another endpoint now listens at "
                  + tcpAddress.hostAndPort());
      case OTHER_PROVIDER ->
          fail(
              ErrorCode.EPROTO,
              "the endpoint at "
                  + tcpAddress.hostAndPort()
                  + " is not one of provider "
                  + peer.provider()
                  + "; open the same provider on both sides");
      case WRONG_KEY ->
          fail(
              ErrorCode.EACCES,
              "the endpoint at "
                  + tcpAddress.hostAndPort()
                  + " has another key; give both sides the same "
                  + Setting.AUTH_KEY_FILE
                  + " or "
                  + Setting.AUTH_KEY);
    }
  }

  private void succeed(SocketChannel open, long peerIncarnation) throws IOException {
    socket = null;
    try {
      if (monitored != null) {
        monitored.monitorWith(open);
      } else {
        boolean remote = Sockets.leavesThisHost(open);
        Connection connection = manager.connected(open, peer, peerIncarnation);
        if (remote) {
          connection.connectKeepAlive(manager);
        }
      }
    } catch (IOException e) {
      socket = open;
      throw e;
    }
    cancel();
  }

  private void onLate() {
    // This JVM may have been the one that paused, so look once more.
    if (socket != null) {
      advance();
    }
    if (stage == Stage.CONNECTING) {
      fail(ErrorCode.ETIMEDOUT, cannotConnect("no answer" + withinDeadline()));
    }
  }

  private void onBroken(IOException failure) {
    String detail = Sockets.describe(failure);
    if (FileDescriptors.areExhausted(failure)) {
      pauseOrFail(ErrorCode.EIO, "cannot connect to " + tcpAddress.hostAndPort() + ": " + detail);
    } else if (stage != Stage.CONNECTING) {
      // A listener drops an initiator that keeps it waiting, as this one does if its JVM pauses.
      if (lateRetries-- > 0) {
        pause();
      } else {
        retryOrFail(ErrorCode.ECONNREFUSED, detail);
      }
    } else if (!(failure instanceof ConnectException)) {
      retryOrFail(socket == null ? ErrorCode.EIO : ErrorCode.EHOSTUNREACH, detail);
    } else if (tcpAddress.isFixed() && manager.listens() && monitored == null) {
      retryOrFail(ErrorCode.ECONNREFUSED, detail);
    } else {
      // Any other address was given out by an endpoint that listened, and is never used again.
      fail(ErrorCode.ECONNREFUSED, cannotConnect(detail));
    }
  }

  private void retryOrFail(ErrorCode code, String detail) {
    pauseOrFail(code, cannotConnect(detail + ", and no better" + withinDeadline()));
  }

  private void pauseOrFail(ErrorCode code, String reason) {
    if (stage == Stage.OVER) {
      return;
    }
    if (ioThread.nowNanos() < deadlineNanos) {
      pause();
    } else {
      fail(code, reason);
    }
  }

  private void pause() {
    endAttempt();
    stage = Stage.PAUSED;
    setTimer(ThreadLocalRandom.current().nextLong(pauseNanos), this::attempt);
    pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
  }

  private String withinDeadline() {
    return " within the "
        + Quantities.formatNanos(settings.connectTimeoutNanos())
        + " of "
        + Setting.CONNECT_TIMEOUT;
  }

  private String cannotConnect(String detail) {
    return "cannot connect to "
        + tcpAddress.hostAndPort()
        + ": "
        + detail
        + "; if the peer is running and that is the wrong address for it, set its "
        + Setting.TCP_INTERFACE
        + " or "
        + Setting.TCP_ADVERTISE;
  }

  private void fail(ErrorCode code, String reason) {
    cancel();
    onFailure.accept(code, reason);
  }

  private void setTimer(long delayNanos, Runnable task) {
    ioThread.cancel(timer);
    timer = ioThread.after(delayNanos, task);
  }

  private void endAttempt() {
    ioThread.cancel(timer);
    Sockets.close(socket);
    socket = null;
    waitingForAnswer.forEach(ioThread::post);
    waitingForAnswer.clear();
  }
}
