package io.jfabric.hardening;

import com.code_intelligence.jazzer.api.BugDetectors;
import io.jfabric.launch.pmi.PmiRequestsTarget;
import io.jfabric.launch.pmix.PmixRepliesTarget;
import io.jfabric.launch.rank.PmiRepliesTarget;
import io.jfabric.transports.tcp.TcpHandshakeTarget;
import io.jfabric.transports.tcp.TcpSettingsTarget;
import io.jfabric.transports.tcp.TcpStreamTarget;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** The targets by the names of their corpora, and Jazzer's way in. */
public final class Fuzz {
  static final Map<String, Callable<Target>> TARGETS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("frames", () -> FramesTarget::run),
              Map.entry("connection-frames", () -> ConnectionFramesTarget::run),
              Map.entry("tcp-handshake", TcpHandshakeTarget::new),
              Map.entry("tcp-stream", TcpStreamTarget::new),
              Map.entry("tcp-settings", TcpSettingsTarget::new),
              Map.entry("shm-files", ShmFilesTarget::new),
              Map.entry("addresses", AddressesTarget::new),
              Map.entry("settings", () -> TextTargets::settings),
              Map.entry("fault-scripts", () -> TextTargets::faultScript),
              Map.entry("scenarios", () -> TextTargets::scenario),
              Map.entry("launch-variables", () -> TextTargets::launchVariables),
              Map.entry("machine-files", MachineFileTarget::new),
              Map.entry("reservations", ReservationsTarget::new),
              Map.entry("pmix-replies", PmixRepliesTarget::new),
              Map.entry("pmi-replies", PmiRepliesTarget::new),
              Map.entry("pmi-requests", PmiRequestsTarget::new)));

  private static Target target;

  private Fuzz() {}

  public static void fuzzerInitialize(String[] name) throws Exception {
    // Jazzer reports any other connection as a finding, before it is made.
    var _ =
        BugDetectors.allowNetworkConnections(
            (host, _) -> host.equals("127.0.0.1") || host.equals("localhost"));
    target = TARGETS.get(name[0]).call();
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    target.accept(input);
  }

  public static void fuzzerTearDown() throws IOException {
    target.close();
  }
}
