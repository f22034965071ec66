package io.jfabric.launch;

import io.jfabric.Job;
import io.jfabric.Setting;
import io.jfabric.launch.cores.Pinning;
import io.jfabric.launch.host.HostPlan;
import io.jfabric.launch.host.LocalHost;
import io.jfabric.launch.host.OutputSink;
import io.jfabric.launch.host.RankCommand;
import io.jfabric.launch.host.Streams;
import io.jfabric.launch.join.LaunchEnvironment;
import io.jfabric.launch.pmi.Failure;
import io.jfabric.spawn.Command;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a spawned job as processes on this host, whose launcher is the spawning rank's process. */
final class ProcessSpawner implements AutoCloseable {
  private final List<Command> commands;
  private final String parent;
  private final Map<String, String> settings = new HashMap<>();
  private final List<Program> programs = new ArrayList<>();
  private final Optional<Path> ownJar = CompiledJar.copy();

  ProcessSpawner(List<Command> commands, String provider, String parent) throws IOException {
    this.commands = commands;
    this.parent = parent;
    // As variables, since a key must stay off command lines, and any executable passes these on.
    for (Setting<?> setting : Setting.all()) {
      String value = System.getProperty(setting.property());
      if (value != null) {
        settings.put(setting.environmentVariable(), value);
      }
    }
    set(Setting.PROVIDER, provider);
    set(Setting.TCP_PORT, "0");
    Stream.of(Setting.REPORT_FILE, Setting.TRACE_FILE, Setting.FIGURES_FILE)
        .forEach(file -> set(file, ""));
    Job job = Job.current();
    String chosen = Setting.TCP_INTERFACE.environmentVariable();
    if (job.localRanks().size() < job.size() && System.getenv(chosen) == null) {
      settings.putIfAbsent(chosen, "0.0.0.0"); // A job on one host would listen on loopback alone.
    }
  }

  /** Runs the job to its end, and gives the cause of a failure. */
  Optional<Failure> run() throws IOException, InterruptedException {
    if (System.getProperty(RankCommand.CPUS) != null) {
      Pinning.unpinCurrentThread();
    }
    int size = LocalLauncher.checkedSize(commands.stream().mapToInt(Command::ranks).sum());
    Streams streams =
        new Streams(Redirect.DISCARD, OutputSink.into(System.out), OutputSink.into(System.err));
    try (ProcessJob job =
        new ProcessJob("the spawned job", "the parent rank is exiting", size, streams.err())) {
      for (int index = 0, first = 0; index < commands.size(); index++) {
        Command command = commands.get(index);
        List<Integer> ranks = IntStream.range(first, first + command.ranks()).boxed().toList();
        Map<String, String> variables = new HashMap<>(settings);
        variables.put(LaunchEnvironment.ORIGIN, index + " " + parent);
        HostPlan plan = new HostPlan(commandOf(command), ranks, size, 0, false, variables);
        LocalHost host = new LocalHost(plan, List.of(), streams, job.events());
        job.add(host.workingIn(command.directory()), ranks);
        first += command.ranks();
      }
      return job.run();
    }
  }

  private RankCommand commandOf(Command command) throws IOException {
    JavaCommand java = JavaCommand.of(command).orElse(null);
    if (java == null) {
      return RankCommand.ofExecutable(command.program(), command.arguments());
    }
    List<Path> classPath = Stream.concat(java.classPath().stream(), ownJar.stream()).toList();
    Program program =
        Program.resolve(java.program(), classPath, java.jvmOptions(), SourceCache.NONE);
    programs.add(program);
    program.deleteAtExit();
    RankCommand made =
        RankMain.command(program, java.jvmOptions(), java.arguments(), Optional.empty());
    return program.compiledJar().map(made::ledBy).orElse(made);
  }

  private void set(Setting<?> setting, String value) {
    settings.put(setting.environmentVariable(), value);
  }

  @Override
  public void close() throws IOException {
    for (Program program : programs) {
      program.close();
    }
    if (ownJar.isPresent()) {
      Files.deleteIfExists(ownJar.get());
    }
  }
}
