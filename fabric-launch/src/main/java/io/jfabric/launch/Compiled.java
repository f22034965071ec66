package io.jfabric.launch;

import java.util.List;

/**
 * What a source file became.
 *
 * @param inputs the jars and folders in which the compiler looked for classes and sources
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Compiled(String mainClass, byte[] jar, List<String> inputs) {}
