package io.jfabric.core;

import io.jfabric.core.collect.Chain;

/** Bytes on their way out: a matched message, an emulated write, or the answer to a read. */
final class Outflow extends Flow {
  final Chain.Node<Outflow> node = new Chain.Node<>(this);

  /** The peer's name for the stream. */
  long inflowId;
}
