package apps;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Locale;
import java.util.Random;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.ss.usermodel.FormulaEvaluator;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Text;

/** POI writes Excel workbooks, reads them back, and evaluates and formats every cell. Scale: workbooks. */
public final class Poi {
    private static final int PRODUCTS = 10;
    private static final int ORDERS = 40;

    public static void main(String[] args) throws Exception {
        // Without a provider, Log4j complains on standard output.
        System.setProperty("log4j.provider", "org.apache.logging.log4j.simple.internal.SimpleProvider");
        Report.result("cells", Parallel.run(Integer.parseInt(args[0]), seed -> read(write(new Random(seed)))));
    }

    private static byte[] write(Random random) throws IOException {
        try (Workbook workbook = new XSSFWorkbook()) {
            CellStyle money = workbook.createCellStyle();
            money.setDataFormat(workbook.createDataFormat().getFormat("#,##0.00"));
            Sheet products = workbook.createSheet("Products");
            Sheet orders = workbook.createSheet("Orders");
            for (int i = 0; i < PRODUCTS; i++) {
                Row row = products.createRow(i);
                row.createCell(0).setCellValue(Text.word(random) + i);
                row.createCell(1).setCellValue(random.nextInt(40_000) / 4.0);
                addFormula(row, money, "SUMIF(Orders!A1:A" + ORDERS + ",A#,Orders!D1:D" + ORDERS + ")");
            }
            for (int i = 0; i < ORDERS; i++) {
                Row row = orders.createRow(i);
                row.createCell(0).setCellValue(products.getRow(random.nextInt(PRODUCTS)).getCell(0).toString());
                row.createCell(1).setCellValue(1 + random.nextInt(30));
                row.createCell(2).setCellValue(Text.words(random, 4));
                addFormula(row, money, "B#*VLOOKUP(A#,Products!A1:B" + PRODUCTS + ",2,FALSE)");
                addFormula(row, money, "IF(B#>20,ROUND(D#*0.9,2),D#)");
                addFormula(row, null, "UPPER(LEFT(C#,8))&\"-\"&B#");
            }
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            workbook.write(file);
            return file.toByteArray();
        }
    }

    /** In the formula, # stands for the number of the row. */
    private static void addFormula(Row row, CellStyle style, String formula) {
        Cell cell = row.createCell(row.getLastCellNum());
        cell.setCellFormula(formula.replace("#", Integer.toString(row.getRowNum() + 1)));
        cell.setCellStyle(style);
    }

    private static long read(byte[] file) throws IOException {
        try (Workbook workbook = new XSSFWorkbook(new ByteArrayInputStream(file))) {
            FormulaEvaluator evaluator = workbook.getCreationHelper().createFormulaEvaluator();
            DataFormatter formatter = new DataFormatter(Locale.US);
            Checksum cells = new Checksum();
            for (Sheet sheet : workbook) {
                for (Row row : sheet) {
                    for (Cell cell : row) {
                        cells.add(formatter.formatCellValue(cell, evaluator));
                    }
                }
            }
            return cells.value();
        }
    }
}
