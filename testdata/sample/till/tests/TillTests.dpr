program TillTests;

{$APPTYPE CONSOLE}

uses
  DUnitX.TestFramework,
  Checkout in '..\Checkout.pas',
  RiskApi in '..\RiskApi.pas',
  CheckoutTests in 'CheckoutTests.pas';

begin
  TDUnitX.RegisterTestFixture(TSaleTests);
  if not TDUnitX.CreateRunner.Execute.AllPassed then
    ExitCode := 1;
end.
