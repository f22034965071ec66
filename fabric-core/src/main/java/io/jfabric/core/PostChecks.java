package io.jfabric.core;

import static io.jfabric.internal.OperationDescriptor.CLAIM;
import static io.jfabric.internal.OperationDescriptor.COMPARE;
import static io.jfabric.internal.OperationDescriptor.COMPLETION;
import static io.jfabric.internal.OperationDescriptor.DATA;
import static io.jfabric.internal.OperationDescriptor.DISCARD;
import static io.jfabric.internal.OperationDescriptor.FENCE;
import static io.jfabric.internal.OperationDescriptor.IGNORE;
import static io.jfabric.internal.OperationDescriptor.INJECT;
import static io.jfabric.internal.OperationDescriptor.LEVEL;
import static io.jfabric.internal.OperationDescriptor.MORE;
import static io.jfabric.internal.OperationDescriptor.MULTI_RECEIVE;
import static io.jfabric.internal.OperationDescriptor.NO_COMPLETION;
import static io.jfabric.internal.OperationDescriptor.PEEK;
import static io.jfabric.internal.OperationDescriptor.RESULT;
import static io.jfabric.internal.OperationDescriptor.TAGGED;
import static io.jfabric.internal.OperationDescriptor.TRIGGER;
import static io.jfabric.internal.OperationDescriptor.UNTIL_MATCHED;
import static java.util.Objects.requireNonNull;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.Capability;
import io.jfabric.core.check.BufferChecks;
import io.jfabric.core.check.Misuse;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.config.Config;
import io.jfabric.core.config.Limits;
import io.jfabric.core.domain.DomainObjects;
import io.jfabric.core.match.ReceiveQueue;
import io.jfabric.internal.Buffers;
import io.jfabric.internal.OperationDescriptor;
import io.jfabric.internal.Verb;

/** Refuses a post that makes no sense, before anything has changed. */
final class PostChecks {
  private static final int ANY_POST = COMPLETION | NO_COMPLETION | MORE;
  private static final int ANY_TRANSMIT = ANY_POST | FENCE | TRIGGER | LEVEL;
  private static final int PEEKING = PEEK | CLAIM | DISCARD | UNTIL_MATCHED;

  private PostChecks() {}

  /** Checks all but the peer, and returns the verb. */
  static Verb check(
      OperationDescriptor post, Config config, DomainObjects objects, ReceiveQueue claims) {
    Verb verb = post.verb;
    if (verb == null) {
      throw new IllegalArgumentException(
          "the operation has no verb; start it with send(), receive(), read(), write() or atomic()");
    }
    int strayFlags = post.flags & ~flagsOf(verb);
    if (strayFlags != 0) {
      throw new IllegalArgumentException(
          OperationDescriptor.methodOf(strayFlags)
              + " does not go with the verb "
              + verb
              + "; leave it out");
    }
    boolean kept = !post.has(INJECT);
    switch (verb) {
      case SEND -> checkSend(config, post.flags, post.buffers.totalBytes());
      case RECEIVE -> checkReceive(post, config, claims);
      case READ, WRITE -> checkAccess(post, config, Capability.RMA);
      case ATOMIC -> checkAtomic(post, config, kept);
      case ADD_TO_COUNTER, SET_COUNTER -> checkCounterUpdate(post, config, objects);
    }
    BufferChecks.check(post.buffers, verb == Verb.RECEIVE || verb == Verb.READ, kept);
    if (post.has(FENCE)) {
      config.require(Capability.FENCE, "fence()");
    }
    if (post.trigger != null) {
      config.require(Capability.TRIGGER, "after()");
      objects.own(CoreCounter.class, post.trigger);
      exclusive(post, TRIGGER, INJECT);
    }
    return verb;
  }

  private static int flagsOf(Verb verb) {
    return switch (verb) {
      case SEND -> ANY_TRANSMIT | TAGGED | DATA | INJECT;
      case RECEIVE -> ANY_POST | TAGGED | IGNORE | MULTI_RECEIVE | PEEKING;
      case READ -> ANY_TRANSMIT;
      case WRITE -> ANY_TRANSMIT | DATA | INJECT;
      case ATOMIC -> ANY_TRANSMIT | DATA | INJECT | RESULT | COMPARE;
      case ADD_TO_COUNTER, SET_COUNTER -> ANY_POST | TRIGGER;
    };
  }

  static void checkKind(Config config, int flags) {
    if ((flags & TAGGED) != 0) {
      config.require(Capability.TAGGED, "a tagged message");
    } else {
      config.require(Capability.MESSAGE, "an untagged message");
    }
  }

  static void checkSend(Config config, int flags, long bytes) {
    checkKind(config, flags);
    checkInject(flags, bytes);
    if (config.datagrams && bytes > Limits.MAX_DATAGRAM_BYTES) {
      throw Misuse.tooLong(
          "send a datagram of",
          bytes,
          Limits.MAX_DATAGRAM_BYTES,
          "split it, or use a reliable endpoint");
    }
  }

  private static void checkInject(int flags, long bytes) {
    if ((flags & INJECT) != 0 && bytes > Limits.MAX_INJECT_BYTES) {
      throw Misuse.tooLong(
          "inject",
          bytes,
          Limits.MAX_INJECT_BYTES,
          "post it as an ordinary operation, and wait for its completion");
    }
  }

  private static void checkReceive(OperationDescriptor post, Config config, ReceiveQueue claims) {
    checkKind(config, post.flags);
    needs(post, IGNORE, TAGGED);
    if (post.has(MULTI_RECEIVE)) {
      config.require(Capability.MULTI_RECEIVE, "multiReceive()");
      exclusive(post, MULTI_RECEIVE, PEEKING);
    }
    if (!post.has(PEEKING)) {
      return;
    }
    needs(post, UNTIL_MATCHED, PEEK);
    if (post.has(PEEK)) {
      exclusive(post, CLAIM, DISCARD);
      if (post.has(CLAIM) && (post.context == null || claims.isClaimContext(post.context))) {
        throw new IllegalArgumentException(
            "the context "
                + post.context
                + " cannot claim a message: each claim needs an object of its own, until it is received or discarded");
      }
    } else if (!post.has(CLAIM)) {
      throw new IllegalArgumentException(
          "discard() needs a message to drop; add peek() or claim()");
    } else if (!claims.hasClaimedMessage(post.context)) {
      throw new IllegalArgumentException(
          "the context "
              + post.context
              + " has claimed no message; pass the very object of a successful peek() with claim()");
    }
  }

  private static void checkAccess(OperationDescriptor post, Config config, Capability capability) {
    config.require(capability, capability == Capability.RMA ? "a read or write" : "an atomic");
    if (config.datagrams) {
      throw new IllegalStateException(
          "a datagram endpoint only sends and receives; use a reliable one to " + post.verb);
    }
    checkInject(post.flags, post.buffers.totalBytes());
    if (post.remoteOffset < 0) {
      throw new IndexOutOfBoundsException(
          "the remote offset "
              + post.remoteOffset
              + " is negative; it counts bytes from the region's start, from 0");
    }
  }

  private static void checkAtomic(OperationDescriptor post, Config config, boolean kept) {
    checkAccess(post, config, Capability.ATOMIC);
    needs(post, COMPARE, RESULT);
    AtomicForm form = OperationDescriptor.formOf(post.flags);
    if (!form.supports(post.operator, post.type)) {
      throw new IllegalArgumentException(
          "there is no "
              + form
              + " atomic "
              + post.operator
              + " on "
              + post.type
              + "; AtomicForm.supports lists what there is, and result() and compare() choose the form");
    }
    int size = post.type.byteSize();
    long bytes =
        post.operator == AtomicOperator.READ ? post.result.totalBytes() : post.buffers.totalBytes();
    if (post.remoteOffset % size != 0 || bytes % size != 0) {
      throw new IllegalArgumentException(
          "an atomic of "
              + bytes
              + " bytes at offset "
              + post.remoteOffset
              + " is misaligned: both must be multiples of "
              + size
              + " for "
              + post.type);
    }
    sameLength("buffer()", post.buffers, post.operator == AtomicOperator.READ ? 0 : bytes);
    sameLength("result()", post.result, form == AtomicForm.BASE ? 0 : bytes);
    sameLength("compare()", post.compare, form == AtomicForm.COMPARE ? bytes : 0);
    BufferChecks.check(post.result, true, true);
    BufferChecks.check(post.compare, false, kept);
  }

  private static void sameLength(String method, Buffers buffers, long neededBytes) {
    if (buffers.totalBytes() != neededBytes) {
      throw new IllegalArgumentException(
          "this atomic needs "
              + neededBytes
              + " bytes in "
              + method
              + ", not "
              + buffers.totalBytes());
    }
  }

  private static void checkCounterUpdate(
      OperationDescriptor post, Config config, DomainObjects objects) {
    config.require(Capability.TRIGGER, "a posted counter update");
    objects.own(CoreCounter.class, requireNonNull(post.updatedCounter));
    if (post.buffers.parts() > 0) {
      throw new IllegalArgumentException(
          "buffer() does not go with the verb " + post.verb + "; leave it out");
    }
  }

  private static void needs(OperationDescriptor post, int flag, int needed) {
    if (post.has(flag) && !post.has(needed)) {
      throw new IllegalArgumentException(
          OperationDescriptor.methodOf(flag)
              + " needs "
              + OperationDescriptor.methodOf(needed)
              + " as well");
    }
  }

  private static void exclusive(OperationDescriptor post, int flag, int others) {
    if (post.has(flag) && post.has(others)) {
      throw new IllegalArgumentException(
          OperationDescriptor.methodOf(flag)
              + " does not go with "
              + OperationDescriptor.methodOf(post.flags & others)
              + "; leave one out");
    }
  }
}
