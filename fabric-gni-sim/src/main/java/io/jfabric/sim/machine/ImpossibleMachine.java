package io.jfabric.sim.machine;

import java.util.List;

/** Parameters that do not fit together. A file's reader finds the line by the culprits. */
final class ImpossibleMachine extends IllegalArgumentException {
  final List<Parameter> culprits;

  ImpossibleMachine(String message, Parameter... culprits) {
    super(message);
    this.culprits = List.of(culprits);
  }
}
