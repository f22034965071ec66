package io.jfabric.core.wire;

/** A peer sent a frame that makes no sense. It costs that link and nothing else. */
public final class MalformedFrameException extends RuntimeException {
  public MalformedFrameException(String reason) {
    super(reason);
  }
}
