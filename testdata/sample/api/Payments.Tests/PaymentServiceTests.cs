using Xunit;

namespace Payments.Tests;

public class PaymentServiceTests
{
    [Fact]
    public void ApprovesASmallCharge()
    {
        var service = new PaymentService(new CardGateway());
        Assert.True(service.Charge("4111111111111111", 500).Approved);
    }
}
