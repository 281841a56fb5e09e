namespace Payments;

/// <summary>Takes payments that are safe enough.</summary>
public class PaymentService(IGateway gateway)
{
    private const int MaxRisk = 80;
    private int declines;

    /// <summary>Charges a card, unless the risk is too high.</summary>
    public Receipt Charge(string card, long cents)
    {
        if (Risk.Score(cents, declines) > MaxRisk || !gateway.Capture(card, cents))
        {
            declines++;
            return new Receipt(cents, Approved: false);
        }
        return new Receipt(cents, Approved: true);
    }

    /// <summary>Charges an amount in equal parts, one for each card.</summary>
    public List<Receipt> Split(string[] cards, long cents) =>
        cards.Select(card => Charge(card, cents / cards.Length)).ToList();
}

public record Receipt(long Cents, bool Approved);
