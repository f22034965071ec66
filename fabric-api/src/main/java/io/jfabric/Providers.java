package io.jfabric;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the providers on the class path or module path, and chooses among them. */
final class Providers {
  private static final List<String> REAL_DEFAULTS = List.of("auto", "shm");
  private static final String SIMULATOR = "gni-sim";

  private final List<FabricProvider> providers;

  private record Answer(List<ProviderInfo> matches, List<String> reasons) implements QueryResult {}

  Providers(List<FabricProvider> providers) {
    this.providers =
        providers.stream()
            .sorted((one, other) -> one.info().name().compareTo(other.info().name()))
            .toList();
  }

  static Providers installed() {
    return Installed.PROVIDERS;
  }

  QueryResult query(Hints hints) {
    List<ProviderInfo> matches = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    String wanted = hints.provider().orElse(null);
    for (FabricProvider provider : providers) {
      String name = provider.info().name();
      if (wanted == null || wanted.equals(name)) {
        objection(provider, hints)
            .ifPresentOrElse(
                reason -> reasons.add(name + " " + reason), () -> matches.add(provider.info()));
      }
    }
    if (providers.isEmpty()) {
      reasons.add(
          "no provider is installed: add fabric-transports or fabric-gni-sim to the class path or module path");
    } else if (wanted != null && named(wanted).isEmpty()) {
      reasons.add("there is no provider \"" + wanted + "\": choose one of " + names());
    }
    return new Answer(List.copyOf(matches), List.copyOf(reasons));
  }

  FabricProvider choose(Hints hints) {
    Optional<String> name =
        hints
            .provider()
            .or(this::simulating)
            .or(() -> Jobs.fabricProvider(hints))
            .or(() -> configured(hints));
    if (name.isPresent()) {
      QueryResult answer = query(hints.toBuilder().provider(name.get()).build());
      if (answer.matches().isEmpty()) {
        throw noMatch(answer.reasons());
      }
      return named(answer.matches().getFirst().name()).orElseThrow();
    }
    return REAL_DEFAULTS.stream()
        .flatMap(real -> matching(real, hints).stream())
        .findFirst()
        .or(() -> matching(SIMULATOR, hints).filter(simulator -> Job.current().size() == 1))
        .orElseThrow(() -> noDefault(hints));
  }

  private Optional<String> simulating() {
    return providers.stream()
        .filter(FabricProvider::runsCurrentThread)
        .map(p -> p.info().name())
        .findFirst();
  }

  private static Optional<String> configured(Hints hints) {
    return Optional.of(hints.get(Setting.PROVIDER)).filter(name -> !name.isEmpty());
  }

  private Optional<FabricProvider> named(String name) {
    return providers.stream().filter(provider -> provider.info().name().equals(name)).findFirst();
  }

  private Optional<FabricProvider> matching(String name, Hints hints) {
    return named(name).filter(provider -> objection(provider, hints).isEmpty());
  }

  private List<String> names() {
    return providers.stream().map(provider -> provider.info().name()).toList();
  }

  private static Optional<String> objection(FabricProvider provider, Hints hints) {
    ProviderInfo info = provider.info();
    if (!info.endpointTypes().contains(hints.endpointType())) {
      return Optional.of("has no " + hints.endpointType() + " endpoints");
    }
    List<Capability> missing =
        hints.capabilities().stream().filter(c -> !info.capabilities().contains(c)).toList();
    return missing.isEmpty() ? provider.objection(hints) : Optional.of("lacks " + missing);
  }

  private FabricException noDefault(Hints hints) {
    List<String> reasons = new ArrayList<>(query(hints).reasons());
    if (!providers.isEmpty()) {
      reasons.add(
          "none of "
              + names()
              + " is a default here: add fabric-transports, or name one in "
              + Setting.PROVIDER);
    }
    return noMatch(reasons);
  }

  private static FabricException noMatch(List<String> reasons) {
    return new FabricException(
        ErrorCode.ENODATA, "cannot open a fabric: " + String.join("; ", reasons));
  }

  private static final class Installed {
    static final Providers PROVIDERS =
        new Providers(
            Services.load(
                FabricProvider.class,
                "io.jfabric.sim.run.GniSimProvider",
                "io.jfabric.transports.auto.AutoProvider",
                "io.jfabric.transports.local.LocalProvider",
                "io.jfabric.transports.shm.ShmProvider",
                "io.jfabric.transports.tcp.TcpProvider"));
  }
}
