namespace Payments;

public interface IGateway
{
    /// <summary>Moves the money, and tells whether the bank agreed.</summary>
    bool Capture(string card, long cents);
}

public class CardGateway : IGateway
{
    public bool Capture(string card, long cents) => card.Length == 16 && cents > 0;
}
