package dev.rivumi.it.modules;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Finds the classes, methods and fields that compiled code uses and a class loader lacks. */
final class Linkage extends Remapper {
    private final ClassLoader libraries;
    private final Predicate<String> isLibrary;
    private final Set<String> missing = new TreeSet<>();
    private String user = "";

    private Linkage(ClassLoader libraries, Predicate<String> isLibrary) {
        this.libraries = libraries;
        this.isLibrary = isLibrary;
    }

    /** @param isLibrary chooses the classes to look for, by names such as {@code okio/Buffer} */
    static Set<String> missing(Path classes, ClassLoader libraries, Predicate<String> isLibrary) throws IOException {
        Linkage linkage = new Linkage(libraries, isLibrary);
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                ClassReader reader = new ClassReader(Files.readAllBytes(file));
                linkage.user = reader.getClassName();
                // A remapper is shown every name in a class.
                reader.accept(new ClassRemapper(new ClassWriter(0), linkage), ClassReader.SKIP_DEBUG);
            }
        }
        return linkage.missing;
    }

    @Override
    public String map(String type) {
        require(type, "", found -> true);
        return type;
    }

    @Override
    public String mapMethodName(String owner, String name, String descriptor) {
        require(owner, name + descriptor, found -> methodsOf(found).anyMatch((name + descriptor)::equals));
        return name;
    }

    @Override
    public String mapFieldName(String owner, String name, String descriptor) {
        require(
                owner,
                name,
                found -> Arrays.stream(found.getFields())
                        .anyMatch(field -> field.getName().equals(name)));
        return name;
    }

    private void require(String type, String member, Predicate<Class<?>> hasMember) {
        if (!isLibrary.test(type)) {
            return;
        }
        try {
            if (!hasMember.test(Class.forName(type.replace('/', '.'), false, libraries))) {
                missing.add(user + " uses " + type + "." + member);
            }
        } catch (ClassNotFoundException e) {
            missing.add(user + " uses " + type);
        }
    }

    private static Stream<String> methodsOf(Class<?> type) {
        Stream<String> constructors = Arrays.stream(type.getDeclaredConstructors())
                .map(each -> signature("<init>", void.class, each.getParameterTypes()));
        Stream<String> methods = Stream.concat(
                        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                                .flatMap(each -> Arrays.stream(each.getDeclaredMethods())),
                        Stream.of(type, Object.class).flatMap(each -> Arrays.stream(each.getMethods())))
                .map(each -> signature(each.getName(), each.getReturnType(), each.getParameterTypes()));
        return Stream.concat(constructors, methods);
    }

    private static String signature(String name, Class<?> result, Class<?>[] parameters) {
        return name + MethodType.methodType(result, parameters).toMethodDescriptorString();
    }
}
