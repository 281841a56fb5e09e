// Reads a folder, its sources and any -DNAME, parted by tabs, from each line. Compiles and runs that program,
// and saves what it printed in the folder.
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
while (Console.ReadLine()?.Split('\t') is [var folder, .. var build])
{
    var options = new CSharpParseOptions(preprocessorSymbols: build.Where(word => word.StartsWith("-D")).Select(word => word[2..]));
    var trees = build.Where(word => !word.StartsWith("-D"))
        .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(Path.Combine(folder, path)), options, path));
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
