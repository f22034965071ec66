package io.jfabric.launch.load;

import io.jfabric.launch.load.StandIns.LastArgument;
import io.jfabric.launch.load.StandIns.StandIn;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassHierarchyResolver.ClassHierarchyInfo;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodBuilder;
import java.lang.classfile.MethodElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns the calls that concern the whole JVM into their {@link StandIns}. */
final class Rewriter {
  private final ClassLoader source;
  private final StandIns standIns;
  private final Predicate<String> stopsClock;

  /** Calls of the classes that stop the clock are bracketed, to time what lies between them. */
  Rewriter(ClassLoader source, boolean simulated, Predicate<String> stopsClock) {
    this.source = source;
    this.standIns = new StandIns(simulated);
    this.stopsClock = stopsClock;
  }

  boolean mayHaveReplacedCalls(byte[] classFile) {
    return standIns.mayBeNamedIn(classFile);
  }

  byte[] rewrite(byte[] original) {
    // A library may name classes that are not there, in code that never runs.
    ClassFile files =
        ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.defaultResolver()
                    .orElse(ClassHierarchyResolver.ofResourceParsing(source))
                    .orElse(_ -> ClassHierarchyInfo.ofClass(ConstantDescs.CD_Object))));
    ClassModel model = files.parse(original);
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof MemberRefEntry member && isChanged(member)) {
        return files.transformClass(
            model, ClassTransform.transformingMethods(this::isChanged, this::rewrite));
      }
    }
    return original;
  }

  private void rewrite(MethodBuilder method, MethodElement element) {
    if (element instanceof CodeModel code) {
      method.transformCode(
          code, new UnusedVariables(code.parent().orElseThrow()).andThen(new Body()));
    } else {
      method.with(element);
    }
  }

  private boolean isChanged(MethodModel method) {
    return method.code().stream()
        .flatMap(code -> code.elementStream())
        .anyMatch(
            element ->
                switch (element) {
                  case InvokeInstruction call -> isChanged(call.method());
                  case InvokeDynamicInstruction site -> refersToReplaced(site);
                  default -> false;
                });
  }

  private boolean isChanged(MemberRefEntry member) {
    return standInFor(member) != null
        || lastArgument(member) != null
        || afterConstructor(member) != null
        || stopsClock(member);
  }

  private boolean refersToReplaced(InvokeDynamicInstruction site) {
    return site.invokedynamic().bootstrap().arguments().stream()
        .anyMatch(
            argument ->
                argument instanceof MethodHandleEntry handle
                    && standInFor(handle.reference()) != null);
  }

  private @Nullable StandIn standInFor(MemberRefEntry member) {
    return standIns.find(
        member.owner().asInternalName(), member.name().stringValue(), member.type().stringValue());
  }

  private @Nullable LastArgument lastArgument(MemberRefEntry member) {
    return standIns.lastArgument(
        member.owner().asInternalName(), member.name().stringValue(), member.type().stringValue());
  }

  private @Nullable StandIn afterConstructor(MemberRefEntry member) {
    return standIns.afterConstructor(
        member.owner().asInternalName(), member.name().stringValue(), member.type().stringValue());
  }

  private boolean stopsClock(MemberRefEntry member) {
    return stopsClock.test(member.owner().asInternalName().replace('/', '.'));
  }

  /** Rewrites one method. */
  private final class Body implements CodeTransform {
    /** The classes of the objects of {@code new} whose constructors are still to be called. */
    private final List<String> unconstructed = new ArrayList<>();

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      switch (element) {
        case NewObjectInstruction object -> {
          unconstructed.add(object.className().asInternalName());
          code.with(object);
        }
        case InvokeInstruction call when call.name().equalsString(ConstantDescs.INIT_NAME) ->
            construct(code, call);
        case InvokeInstruction call -> invoke(code, call);
        case InvokeDynamicInstruction site when refersToReplaced(site) -> link(code, site);
        default -> code.with(element);
      }
    }

    /** Compilers leave the result of {@code new} on the stack; a subclass's object is local 0. */
    private void construct(CodeBuilder code, InvokeInstruction call) {
      boolean isNew = unconstructed.remove(call.owner().asInternalName());
      StandIn after = afterConstructor(call.method());
      if (after == null) {
        invoke(code, call);
        return;
      }
      code.with(call);
      if (isNew) {
        code.dup();
      } else {
        code.aload(0);
      }
      ClassDesc type = call.owner().asSymbol();
      code.invokestatic(after.owner(), after.name(), MethodTypeDesc.of(type, type)).pop();
    }

    private void invoke(CodeBuilder code, InvokeInstruction call) {
      StandIn standIn = standInFor(call.method());
      ClassDesc owner = call.owner().asSymbol();
      LastArgument added = lastArgument(call.method());
      MethodTypeDesc type = call.typeSymbol();
      if (added != null) {
        code.invokestatic(
                added.source().owner(), added.source().name(), MethodTypeDesc.of(added.type()))
            .invoke(
                call.opcode(),
                owner,
                call.name().stringValue(),
                type.insertParameterTypes(type.parameterCount(), added.type()),
                false);
      } else if (standIn != null) {
        boolean isStatic = call.opcode() == Opcode.INVOKESTATIC;
        code.invokestatic(
            standIn.owner(), standIn.name(), isStatic ? type : type.insertParameterTypes(0, owner));
      } else if (stopsClock(call.method())) {
        code.invokestatic(StandIns.CALLS, "enterLibrary", ConstantDescs.MTD_void)
            .with(call)
            .invokestatic(StandIns.CALLS, "leaveLibrary", ConstantDescs.MTD_void);
      } else {
        code.with(call);
      }
    }

    private void link(CodeBuilder code, InvokeDynamicInstruction site) {
      ConstantDesc[] arguments =
          site.invokedynamic().bootstrap().arguments().stream()
              .map(
                  argument ->
                      argument instanceof MethodHandleEntry handle
                          ? replace(handle)
                          : argument.constantValue())
              .toArray(ConstantDesc[]::new);
      code.invokedynamic(
          DynamicCallSiteDesc.of(
              site.bootstrapMethod(), site.name().stringValue(), site.typeSymbol(), arguments));
    }

    private ConstantDesc replace(MethodHandleEntry handle) {
      StandIn standIn = standInFor(handle.reference());
      DirectMethodHandleDesc method = handle.asSymbol();
      return standIn == null
          ? method
          : MethodHandleDesc.ofMethod(
              DirectMethodHandleDesc.Kind.STATIC,
              standIn.owner(),
              standIn.name(),
              method.invocationType());
    }
  }
}
