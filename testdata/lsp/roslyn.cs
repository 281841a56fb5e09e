// Reads the paths of folders, one a line. Compiles and runs the program in each, and saves what it printed there.
// One process serves them all, because Roslyn takes seconds to start.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

var library = Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location), "System.*.dll")
    .Where(path => !path.Contains("Native")).Select(path => MetadataReference.CreateFromFile(path)).ToList();
var answers = Console.Out;
while (Console.ReadLine() is string folder)
{
    var trees = Directory.GetFiles(folder, "*.cs").Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), path: path));
    var (image, printed) = (new MemoryStream(), new StringWriter());
    var result = CSharpCompilation.Create("Program", trees, library).Emit(image);
    Console.SetOut(printed);
    if (result.Success)
        Assembly.Load(image.ToArray()).EntryPoint.Invoke(null, null);
    else
        printed.Write(string.Join("\n", result.Diagnostics));
    File.WriteAllText(Path.Combine(folder, "printed"), printed.ToString());
    answers.WriteLine(result.Success);
}
