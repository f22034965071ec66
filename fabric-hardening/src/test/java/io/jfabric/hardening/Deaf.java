package io.jfabric.hardening;

import io.jfabric.ErrorCode;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.LinkHandler;
import java.lang.foreign.MemorySegment;

/** The end of a link that has no use for what it hears. */
public class Deaf implements LinkHandler {
  @Override
  public void onFrame(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {}

  @Override
  public void onBulk(long transferId, BulkPiece piece) {}

  @Override
  public void onTransmitted(long count) {}

  @Override
  public void onDown(ErrorCode code, String reason) {}
}
