package io.jfabric.cli.provider;

import static java.util.Objects.requireNonNull;

import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.ProviderInfo;
import io.jfabric.QueryResult;
import io.jfabric.Setting;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fabric info}, after {@code fi_info}. */
@Command(name = "info", description = "Lists the providers, with their capabilities and limits.")
public final class InfoCommand implements Runnable {
  private static final List<Limit> LIMITS =
      List.of(
          new Limit("maxInjectBytes", "inject", "bytes", ProviderInfo::maxInjectBytes),
          new Limit("maxMessageBytes", "message", "bytes", ProviderInfo::maxMessageBytes),
          new Limit("maxDatagramBytes", "datagram", "bytes", ProviderInfo::maxDatagramBytes),
          new Limit(
              "maxPrivateDataBytes", "private data", "bytes", ProviderInfo::maxPrivateDataBytes),
          new Limit("maxBuffers", "operation", "buffers", ProviderInfo::maxBuffers));

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--provider",
      paramLabel = "P",
      converter = ProviderName.class,
      description = "Shows this provider alone.")
  private @Nullable String provider;

  @Option(names = "--json", description = "Writes JSON.")
  private boolean json;

  private record Limit(String key, String label, String unit, ToLongFunction<ProviderInfo> value) {}

  public InfoCommand() {}

  @Override
  public void run() {
    Hints.Builder hints = Hints.builder();
    QueryResult answer =
        Fabric.query((provider == null ? hints : hints.provider(provider)).build());
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    out.println(
        json
            ? json(answer.matches())
            : answer.matches().stream().map(InfoCommand::text).collect(Collectors.joining("\n\n")));
    answer.reasons().forEach(spec.commandLine().getErr()::println);
  }

  private static String text(ProviderInfo info) {
    StringJoiner lines = new StringJoiner("\n");
    lines.add(info.name() + ": " + info.description());
    lines.add(row("endpoints", String.join(" ", names(info.endpointTypes()))));
    lines.add(row("capabilities", String.join(" ", names(info.capabilities()))));
    lines.add(row("completion", info.defaultCompletionLevel() + " unless a send names a level"));
    for (Limit limit : LIMITS) {
      long most = limit.value.applyAsLong(info);
      lines.add(
          row(
              limit.label,
              most == Long.MAX_VALUE ? "any size" : "at most " + most + " " + limit.unit));
    }
    for (Setting<?> setting : info.settings()) {
      lines.add(row("setting", setting + ", by default " + setting.defaultValue()));
    }
    return lines.toString();
  }

  private static String row(String label, String value) {
    return String.format(Locale.ROOT, "  %-13s %s", label, value);
  }

  private static String json(List<ProviderInfo> providers) {
    StringJoiner all = new StringJoiner(",\n", "{\"providers\": [\n", "\n]}");
    for (ProviderInfo info : providers) {
      StringJoiner members = new StringJoiner(",\n    ", "  {\n    ", "\n  }");
      members.add("\"name\": " + quoted(info.name()));
      members.add("\"description\": " + quoted(info.description()));
      members.add("\"endpointTypes\": " + array(info.endpointTypes()));
      members.add("\"capabilities\": " + array(info.capabilities()));
      members.add("\"defaultCompletionLevel\": " + quoted(info.defaultCompletionLevel().name()));
      LIMITS.forEach(
          limit -> members.add(quoted(limit.key) + ": " + limit.value.applyAsLong(info)));
      all.add(members.toString());
    }
    return all.toString();
  }

  private static String array(Set<? extends Enum<?>> constants) {
    return names(constants).stream()
        .map(InfoCommand::quoted)
        .collect(Collectors.joining(", ", "[", "]"));
  }

  private static List<String> names(Set<? extends Enum<?>> constants) {
    return constants.stream()
        .sorted(Comparator.comparingInt(Enum::ordinal))
        .map(Enum::name)
        .toList();
  }

  /** Escapes all but printable ASCII, so that the output's encoding cannot matter. */
  static String quoted(String text) {
    return text.chars()
        .mapToObj(
            c ->
                c < ' ' || c > '~' || c == '"' || c == '\\'
                    ? "\\u" + HexFormat.of().toHexDigits((char) c)
                    : Character.toString(c))
        .collect(Collectors.joining("", "\"", "\""));
  }
}
