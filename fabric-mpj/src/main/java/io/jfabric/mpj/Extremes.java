package io.jfabric.mpj;

import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.OpState;
import io.jfabric.mpi.data.Element;

/**
 * The maxima and minima that only MPJ Express has: of signed bytes, and of pairs of one primitive.
 */
public final class Extremes {
  private Extremes() {}

  /** MAX for a sign of 1, and MIN for -1. */
  public static OpState ofSignedBytes(int sign) {
    return new OpState(
        (in, inOut, count, type) ->
            DatatypeState.layoutOf(type)
                .walk(
                    OpState.firstItemOffset(DatatypeState.layoutOf(type), count),
                    count,
                    (start, length) -> {
                      for (int at = (int) start; at < start + length; at++) {
                        if (sign * (in.get(at) - inOut.get(at)) > 0) {
                          inOut.put(at, in.get(at));
                        }
                      }
                      return true;
                    }),
        true);
  }

  /** MAXLOC for a sign of 1, and MINLOC for -1. Between equal values the lower index wins. */
  public static OpState ofPairs(int sign, Element primitive) {
    int width = primitive.packedBytes();
    return new OpState(
        (in, inOut, count, type) ->
            DatatypeState.layoutOf(type)
                .walk(
                    OpState.firstItemOffset(DatatypeState.layoutOf(type), count),
                    count,
                    (start, length) -> {
                      for (int at = (int) start; at < start + length; at += 2 * width) {
                        int order = sign * primitive.compare(in, inOut, at);
                        if (order > 0
                            || (order == 0 && primitive.compare(in, inOut, at + width) < 0)) {
                          inOut.put(at, in, at, 2 * width);
                        }
                      }
                      return true;
                    }),
        true);
  }
}
