package io.jfabric.cli.perf;

import static java.util.Objects.requireNonNull;

import io.jfabric.Threading;
import io.jfabric.cli.machine.MachineOptions;
import io.jfabric.cli.provider.ProviderName;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fabric pingpong}. */
@Command(
    name = "pingpong",
    sortOptions = false,
    description =
        "Bounces verified messages of 0 B to 4 MiB between two ranks, and shows latency and bandwidth.")
public final class PingPongCommand implements Callable<Integer> {
  private static final long LARGEST_BYTES = 4 << 20;
  private static final double SECONDS_A_PHASE = 0.015;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--provider",
      paramLabel = "P",
      converter = ProviderName.class,
      description = "The provider (default: gni-sim).")
  private String provider = Plan.SIMULATOR;

  @Mixin private MachineOptions machine = new MachineOptions();

  public PingPongCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    Plan plan =
        new Plan(
            provider,
            2,
            Runtime.getRuntime().availableProcessors(),
            Plan.Test.LATENCY,
            Plan.Api.FABRIC,
            LARGEST_BYTES,
            true,
            SECONDS_A_PHASE,
            Threading.DOMAIN,
            Plan.Buffers.NATIVE,
            false,
            false,
            false);
    return Ranks.run(plan, machine, requireNonNull(spec).commandLine());
  }
}
