package io.jfabric.cli.launch;

import static java.util.Objects.requireNonNull;

import io.jfabric.tools.live.StatusRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fabric status}. */
@Command(
    name = "status",
    description = "Shows what each rank of a running job is doing or waiting for.")
public final class StatusCommand implements Callable<Integer> {
  /** Any one rank answers for all, but some of the JVMs may be launchers, or stopped. */
  private static final int MAX_ASKED = 4;

  @Parameters(
      paramLabel = "PID",
      description = "A rank on this host, or a process above one, such as fabric run.")
  private long pid;

  @Spec private @Nullable CommandSpec spec;

  public StatusCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    ProcessHandle named =
        ProcessHandle.of(pid)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "there is no process "
                            + pid
                            + " on this host: give the id of a rank or of its launcher"));
    List<Long> asked =
        Stream.concat(
                Stream.of(named),
                named
                    .descendants()
                    .filter(child -> child.info().command().orElse("").endsWith("java")))
            .filter(process -> !process.equals(ProcessHandle.current()))
            .limit(MAX_ASKED + 1)
            .map(ProcessHandle::pid)
            .toList();
    String status =
        StatusRequest.ask(asked)
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "no rank has answered in or below process "
                            + pid
                            + ": ask as the job's user, on a host that has a rank; under srun, give a rank's own id"));
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    out.println(status);
    out.flush();
    return ExitCode.OK;
  }
}
