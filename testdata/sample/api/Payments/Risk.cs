using System.Runtime.InteropServices;

namespace Payments;

internal static class Risk
{
    [DllImport("risk", EntryPoint = "risk_score")]
    internal static extern int Score(long cents, int declines);
}
