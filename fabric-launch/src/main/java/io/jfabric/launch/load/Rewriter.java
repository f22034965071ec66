package io.jfabric.launch.load;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.function.Predicate;

/** Turns the calls that would end or hold up the whole JVM into {@link RankCalls}. */
final class Rewriter {
  private static final ClassDesc CALLS = ClassDesc.of(RankCalls.class.getName());
  private static final Set<String> REPLACED =
      Set.of(
          "java.lang.System.exit",
          "java.lang.Runtime.exit",
          "java.lang.Runtime.halt",
          "java.lang.Runtime.addShutdownHook",
          "java.lang.Runtime.removeShutdownHook",
          "java.lang.Thread.sleep",
          "java.util.concurrent.TimeUnit.sleep");

  private final ClassLoader source;
  private final Predicate<String> stopsClock;

  /** Calls of the classes that stop the clock are bracketed, to time what lies between them. */
  Rewriter(ClassLoader source, Predicate<String> stopsClock) {
    this.source = source;
    this.stopsClock = stopsClock;
  }

  /** Far cheaper than parsing, which a JVM's first use makes slow. */
  static boolean mayHaveReplacedCalls(byte[] classFile) {
    String text = new String(classFile, StandardCharsets.ISO_8859_1);
    for (String method : REPLACED) {
      if (text.contains(method.substring(method.lastIndexOf('.') + 1))) {
        return true;
      }
    }
    return false;
  }

  byte[] rewrite(byte[] original) {
    ClassFile files =
        ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.defaultResolver()
                    .orElse(ClassHierarchyResolver.ofResourceParsing(source))));
    ClassModel model = files.parse(original);
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof MemberRefEntry member
          && (isReplaced(member.owner().asSymbol(), member.name().stringValue())
              || stopsClock.test(nameOf(member.owner().asSymbol())))) {
        return files.transformClass(model, ClassTransform.transformingMethodBodies(this::rewrite));
      }
    }
    return original;
  }

  private void rewrite(CodeBuilder code, CodeElement element) {
    switch (element) {
      case InvokeInstruction call
          when isReplaced(call.owner().asSymbol(), call.name().stringValue()) -> {
        MethodTypeDesc type = call.typeSymbol();
        boolean isStatic = call.opcode() == Opcode.INVOKESTATIC;
        code.invokestatic(
            CALLS,
            call.name().stringValue(),
            isStatic ? type : type.insertParameterTypes(0, call.owner().asSymbol()));
      }
      case InvokeInstruction call when stopsClock.test(nameOf(call.owner().asSymbol())) ->
          code.invokestatic(CALLS, "enterLibrary", ConstantDescs.MTD_void)
              .with(call)
              .invokestatic(CALLS, "leaveLibrary", ConstantDescs.MTD_void);
      case InvokeDynamicInstruction site ->
          code.invokedynamic(
              DynamicCallSiteDesc.of(
                  site.bootstrapMethod(),
                  site.name().stringValue(),
                  site.typeSymbol(),
                  site.bootstrapArgs().stream()
                      .map(Rewriter::replaceReference)
                      .toArray(ConstantDesc[]::new)));
      default -> code.with(element);
    }
  }

  private static ConstantDesc replaceReference(ConstantDesc argument) {
    return argument instanceof DirectMethodHandleDesc method
            && isReplaced(method.owner(), method.methodName())
        ? MethodHandleDesc.ofMethod(
            DirectMethodHandleDesc.Kind.STATIC, CALLS, method.methodName(), method.invocationType())
        : argument;
  }

  private static boolean isReplaced(ClassDesc owner, String method) {
    return REPLACED.contains(nameOf(owner) + "." + method);
  }

  private static String nameOf(ClassDesc type) {
    return type.packageName() + "." + type.displayName();
  }
}
