package io.jfabric.launch.remote;

import io.jfabric.launch.host.HostPlan;
import io.jfabric.launch.host.RankCommand;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the launcher tells an agent first.
 *
 * @param compiledJar what was compiled from a source file, to lead the class path; or empty
 * @param timeout how long either side may be silent before the other takes its host for lost
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Assignment(HostPlan plan, byte[] compiledJar, Duration timeout) {
  byte[] toBytes() throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    write(out, plan.command().jvmOptions());
    write(out, List.of(plan.command().classPath()));
    write(out, plan.command().mainAndArguments());
    write(out, plan.ranks().stream().map(String::valueOf).toList());
    out.writeInt(plan.size());
    out.writeInt(plan.coresPerRank());
    out.writeBoolean(plan.prefixed());
    write(
        out,
        plan.environment().entrySet().stream()
            .map(entry -> entry.getKey() + "=" + entry.getValue())
            .toList());
    out.writeLong(timeout.toMillis());
    out.write(compiledJar);
    return bytes.toByteArray();
  }

  static Assignment parse(byte[] bytes) throws IOException {
    var in = new DataInputStream(new ByteArrayInputStream(bytes));
    var command = new RankCommand(read(in), "", read(in).getFirst(), read(in));
    List<Integer> ranks = read(in).stream().map(Integer::valueOf).toList();
    var plan =
        new HostPlan(
            command, ranks, in.readInt(), in.readInt(), in.readBoolean(), variables(read(in)));
    Duration timeout = Duration.ofMillis(in.readLong());
    return new Assignment(plan, in.readAllBytes(), timeout);
  }

  private static Map<String, String> variables(List<String> assignments) {
    Map<String, String> variables = new HashMap<>();
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      variables.put(parts[0], parts[1]);
    }
    return variables;
  }

  private static void write(DataOutputStream out, List<String> texts) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  private static List<String> read(DataInputStream in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8));
    }
    return texts;
  }
}
