package io.jfabric.testkit.conformance;

import io.jfabric.AtomicForm;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Endpoint;
import io.jfabric.Operation;
import java.lang.foreign.MemorySegment;
import java.util.function.BiFunction;

/** An atomic operation in its base, fetching or comparing form. */
final class AtomicTransfer implements Step {
  private final Post post;
  private final BiFunction<Run, NamedEndpoint, Post.Target> target;
  private final AtomicForm form;
  private final AtomicType type;
  private final AtomicOperator operator;
  private final byte[] operands;
  private final byte[] comparands;
  private final int length;

  AtomicTransfer(String verb, Line line) {
    post = new Post(verb, line);
    target = Post.Target.parse(line);
    form =
        switch (verb) {
          case "fetch" -> AtomicForm.FETCH;
          case "compare" -> AtomicForm.COMPARE;
          default -> AtomicForm.BASE;
        };
    type = Vocabulary.TYPES.get(line.required("type"));
    String word = line.required("op");
    operator = Vocabulary.OPERATORS.get(word);
    // Whether the operator suits the type is for the provider to say.
    if (!form.supports(operator, AtomicType.UINT64)) {
      throw Stop.malformed("'" + verb + "' has no op=" + word);
    }
    if (operator == AtomicOperator.READ) {
      operands = new byte[0];
      length =
          Numbers.within(line.required("count"), 0, Numbers.MAX_SIZE / Long.BYTES)
              * type.byteSize();
    } else {
      operands = Numbers.encode(type, line.required("values"));
      length = operands.length;
    }
    comparands =
        form == AtomicForm.COMPARE ? Numbers.encode(type, line.required("compare")) : new byte[0];
    if (form == AtomicForm.COMPARE && comparands.length != length) {
      throw Stop.malformed("compare= and values= differ in length");
    }
  }

  @Override
  public Result run(Run run) throws InterruptedException {
    NamedEndpoint named = post.endpoint(run);
    Endpoint endpoint = named.enabled();
    Post.Target to = target.apply(run, named);
    GuardedBuffer source = holding(run, operands);
    GuardedBuffer oldValues = run.newBuffer(GuardedBuffer.Shape.blank(length));
    Operation operation =
        Operation.create().atomic(to.peer(), to.key(), to.offset(), operator, type);
    if (operator != AtomicOperator.READ) {
      operation.buffer(source.first());
    }
    if (form != AtomicForm.BASE) {
      operation.result(oldValues.first());
    }
    if (form == AtomicForm.COMPARE) {
      operation.compare(holding(run, comparands).first());
    }
    post.describe(run, operation, post.context(run, oldValues));
    return post.submit(run, () -> endpoint.tryPost(operation), source);
  }

  private static GuardedBuffer holding(Run run, byte[] bytes) {
    GuardedBuffer buffer = run.newBuffer(GuardedBuffer.Shape.blank(bytes.length));
    buffer.store(0, MemorySegment.ofArray(bytes));
    return buffer;
  }
}
