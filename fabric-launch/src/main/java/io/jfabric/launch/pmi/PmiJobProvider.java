package io.jfabric.launch.pmi;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Job;
import io.jfabric.JobProvider;
import io.jfabric.internal.Text;
import io.jfabric.launch.pmi.RankExit.Supervisor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins the job of the launcher that started this process, if one did. */
public final class PmiJobProvider implements JobProvider {
  private static final int CONNECT_TIMEOUT_MILLIS = 60_000;

  public PmiJobProvider() {}

  @Override
  public @Nullable Job current() {
    return Membership.OF_THIS_PROCESS.job();
  }

  private static @Nullable Job join(LaunchEnvironment launch) throws IOException {
    return switch (launch.form("PROGRAM")) {
      case NONE -> null;
      case SOCKET ->
          introduce(
              SocketChannel.open(UnixDomainSocketAddress.of(launch.text(LaunchEnvironment.SOCKET))),
              launch.number("PMI_ID"),
              Supervisor.LOCAL_LAUNCHER);
      case PORT ->
          introduce(dial(launch.text("PMI_PORT")), launch.number("PMI_ID"), Supervisor.NONE);
      case STANDARD_INPUT -> {
        if (!(System.inheritedChannel() instanceof SocketChannel socket)) {
          throw new IOException(
              "PMI_FD is 0 but standard input is no socket; in a child of a rank, set FABRIC_LAUNCHER=none");
        }
        yield enter(
            new PmiChannel(socket),
            launch.number("PMI_RANK"),
            launch.number("PMI_SIZE"),
            Supervisor.SCRIPT);
      }
    };
  }

  private static SocketChannel dial(String hostAndPort) throws IOException {
    Matcher parts = Pattern.compile("(.+):(\\d{1,5})").matcher(hostAndPort);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
      throw new IOException("PMI_PORT is \"" + Text.shown(hostAndPort) + "\", not HOST:PORT");
    }
    SocketAddress address = new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
    SocketChannel socket = SocketChannel.open();
    try {
      socket
          .setOption(StandardSocketOptions.TCP_NODELAY, true)
          .socket()
          .connect(address, CONNECT_TIMEOUT_MILLIS);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw new IOException("PMI_PORT is " + hostAndPort + ", but connecting there gave " + e, e);
    }
  }

  private static Job introduce(SocketChannel socket, int id, Supervisor supervisor)
      throws IOException {
    PmiChannel channel = new PmiChannel(socket);
    channel.write("cmd=initack pmiid=" + id);
    next(channel).expect("initack");
    StringJoiner settings = new StringJoiner(" ");
    for (int line = 0; line < 3; line++) {
      settings.add(next(channel).expect("set").line());
    }
    PmiMessage set = new PmiMessage(settings.toString());
    channel.write("cmd=init pmi_version=1 pmi_subversion=1");
    next(channel).expect("response_to_init").expectSuccess();
    return enter(channel, set.number("rank"), set.number("size"), supervisor);
  }

  private static PmiMessage next(PmiChannel channel) throws IOException {
    PmiMessage message = channel.read();
    if (message == null) {
      throw new IOException(
          "it closed the connection; in a child of a rank, set FABRIC_LAUNCHER=none");
    }
    return message;
  }

  private static Job enter(PmiChannel channel, int rank, int size, Supervisor supervisor)
      throws IOException {
    if (rank < 0 || rank >= size) {
      throw new IOException("it calls this process rank " + rank + " of " + size);
    }
    RankExit exit = new RankExit(channel, rank, supervisor);
    exit.watchProcess();
    return new PmiJob(exit.client(), rank, size, exit);
  }

  /** A process joins once; a failure is kept, to be thrown at every caller. */
  private record Membership(@Nullable Job joined, @Nullable FabricException failure) {
    static final Membership OF_THIS_PROCESS = attempt();

    private static Membership attempt() {
      try {
        return new Membership(join(new LaunchEnvironment(System.getenv())), null);
      } catch (FabricException e) {
        return new Membership(null, e);
      } catch (IOException | IllegalArgumentException e) {
        return new Membership(
            null,
            new FabricException(
                ErrorCode.EIO, "cannot join the launcher's job: " + e.getMessage(), e));
      }
    }

    @Nullable Job job() {
      if (failure != null) {
        throw new FabricException(
            failure.code(), String.valueOf(failure.getMessage()), failure.getCause());
      }
      return joined;
    }
  }
}
